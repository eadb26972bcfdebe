#include "opencl/device_choice.hpp"

#include "opencl/queue.hpp"
#include "support/check.hpp"

namespace clfilter::test {
namespace {

static_assert(std::is_constructible_v<Argument, Buffer> &&
              std::is_constructible_v<Argument, float>);
static_assert(!std::is_constructible_v<Argument, std::uint8_t*> &&
                  !std::is_constructible_v<Argument, const void*> &&
                  !std::is_constructible_v<Argument, std::vector<float>>,
              "host memory must not pass as a kernel's argument");

const std::vector<DeviceInfo> devices{{0, "Xeon", DeviceKind::cpu, "Portable Computing Language"},
                                      {1, "Iris", DeviceKind::integrated_gpu, "Intel"},
                                      {2, "RTX 4090", DeviceKind::discrete_gpu, "NVIDIA CUDA"}};

TEST_CASE("a discrete GPU is preferred on whichever platform it is") {
    CHECK(choose_device(devices, "auto").index == 2);
    CHECK(choose_device(devices, "gpu").index == 2);
    CHECK(choose_device({devices[0], devices[1]}, "auto").index == 1);
    CHECK(choose_device({devices[0]}, "auto").index == 0);
}

TEST_CASE("a device is chosen by type or index or name") {
    CHECK(choose_device(devices, "CPU").index == 0);
    CHECK(choose_device(devices, "1").index == 1);
    CHECK(choose_device(devices, "iris").index == 1);
    CHECK(choose_device(devices, "portable").index == 0);
    CHECK(choose_device(devices, "4090").index == 2);
}

TEST_CASE("a miss lists the devices and never falls back") {
    CHECK_HAS(error_from(Fault::device, [] { choose_device({devices[0]}, "gpu"); }),
              "0  cpu  Xeon");
    CHECK_HAS(error_from(Fault::device, [] { choose_device(devices, "4"); }), "RTX 4090");
    CHECK_HAS(error_from(Fault::device, [] { choose_device({}, "auto"); }), "pocl-opencl-icd");
}

} // namespace
} // namespace clfilter::test
