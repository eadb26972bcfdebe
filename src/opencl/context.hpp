#pragma once

#include "opencl/device_choice.hpp"
#include "opencl/handles.hpp"

#include <memory>
#include <mutex>

namespace clfilter {

/// The devices of all platforms. Empty if there is no driver, and a device Error if a limit on this
/// process keeps every driver from starting.
std::vector<DeviceInfo> list_devices();

/// One device, open for work. Any thread may use it.
class Context {
public:
    /// See `choose_device` for `wish`.
    explicit Context(const std::string& wish);

    [[nodiscard]] const DeviceInfo& info() const { return info_; }
    [[nodiscard]] const cl::Device& device() const { return *device_; }
    [[nodiscard]] const cl::Context& handle() const { return *context_; }
    /// See `Queue::take_turn`.
    [[nodiscard]] std::mutex& turn() const { return *turn_; }

private:
    std::shared_ptr<std::mutex> turn_ = std::make_shared<std::mutex>();
    DeviceInfo info_;
    std::shared_ptr<cl::Device> device_;
    std::shared_ptr<cl::Context> context_;
};

} // namespace clfilter
