#pragma once

#include "base/descriptor.hpp"
#include "base/signals.hpp"
#include "opencl/device_choice.hpp"

#include <mutex>
#include <optional>

namespace clfilter {

/// PoCL compiles through files in a cache folder of its own, and offers no device if it cannot
/// write there. While this object lives, such a PoCL has a temporary folder instead.
/// It sets an environment variable, so create it before any other thread uses OpenCL.
class DriverScratch {
public:
    DriverScratch();

private:
    std::optional<ScratchName> folder_;
};

/// PoCL compiles a kernel again for each group size, between its being enqueued and its event
/// saying that it runs. That time is not the kernel's.
inline bool compiles_at_launch(const DeviceInfo& device) {
    return device.kind == DeviceKind::cpu && device.platform == "Portable Computing Language";
}

/// PoCL's compiler prints "1 error generated." straight to descriptor 2, apart from the log.
/// While this object lives that descriptor leads nowhere; our own messages use a duplicate of it.
class MutedStderr {
public:
    MutedStderr();
    ~MutedStderr();

private:
    std::unique_lock<std::mutex> one_at_a_time_;
    Descriptor saved_;
};

} // namespace clfilter
