#include "opencl/device_choice.hpp"

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

namespace clfilter {
namespace {

bool matches(const DeviceInfo& device, const std::string& wish) {
    if (wish.empty() || wish == "auto")
        return true;
    if (wish == "gpu" || wish == "cpu")
        return device.type_name() == wish;
    return lower_case(device.name + "\n" + device.platform).find(wish) != std::string::npos;
}

} // namespace

std::string DeviceInfo::type_name() const {
    return is_gpu() ? "gpu" : kind == DeviceKind::cpu ? "cpu" : "accelerator";
}

const DeviceInfo& choose_device(const std::vector<DeviceInfo>& devices, const std::string& wish) {
    if (devices.empty())
        throw Error(Fault::device,
                    "no OpenCL device was found. Install a driver: pocl-opencl-icd runs on any CPU "
                    "(sudo apt install pocl-opencl-icd); for a GPU, nvidia-opencl-icd, "
                    "intel-opencl-icd or mesa-opencl-icd");
    // A number too long to be an index may be part of a name, such as 4090.
    const auto index = wish.size() <= 2 ? parse_integer(wish) : std::nullopt;
    const DeviceInfo* best = nullptr;
    for (const DeviceInfo& device : devices)
        if (index ? device.index == *index : matches(device, lower_case(wish)))
            if (!best || device.kind < best->kind)
                best = &device;
    if (best)
        return *best;
    std::string list;
    for (const DeviceInfo& device : devices)
        list += fmt::format("\n  {}  {}  {} ({})", device.index, device.type_name(),
                            printable(device.name), printable(device.platform));
    throw Error(Fault::device, "no OpenCL device matches {}; choose one of these with --device:{}",
                quote(wish), list);
}

} // namespace clfilter
