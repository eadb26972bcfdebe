#include "opencl/driver_scratch.hpp"

#include "support/check.hpp"
#include "support/device.hpp"

#include <unistd.h>

namespace clfilter::test {
namespace {

int count_variables() {
    int count = 0;
    while (environ[count])
        ++count;
    return count;
}

TEST_CASE("a driver that starts adds nothing to the environment that other threads read") {
    const DriverScratch scratch;
    const int before = count_variables();
    const Device device;
    CHECK(count_variables() == before);
}

} // namespace
} // namespace clfilter::test
