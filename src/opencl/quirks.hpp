#pragma once

#include "opencl/device_choice.hpp"

namespace clfilter {

inline constexpr std::string_view pocl_platform = "Portable Computing Language";

inline bool is_pocl_cpu(const DeviceInfo& device) {
    return device.kind == DeviceKind::cpu && device.platform == pocl_platform;
}

/// Whether launches must go through the LaunchGate, which says why.
bool miscounts_launches(const DeviceInfo& device);

/// Mesa's software rasterizer leaves a work-item's loops after 65,535 turns in all, with no error.
/// Small pictures come out right, and photographs wrong.
inline bool cuts_loops_short(const DeviceInfo& device) {
    return device.name.starts_with("llvmpipe");
}

/// PoCL compiles a kernel again for each group size, between its being enqueued and its event
/// saying that it runs. That time is not the kernel's.
inline bool compiles_at_launch(const DeviceInfo& device) {
    return is_pocl_cpu(device);
}

/// NVIDIA's driver has one lock for the calls of all threads. To pass it to another thread costs
/// more than the call.
inline bool takes_one_call_at_a_time(const DeviceInfo& device) {
    return device.nvidia_capability > 0;
}

/// NVIDIA's driver keeps a core busy in a call that waits, and in a blocking read it also keeps all
/// other threads from enqueueing. It is better to sleep, and to ask the event now and then.
inline bool spins_while_waiting(const DeviceInfo& device) {
    return device.nvidia_capability > 0;
}

/// NVIDIA's driver says that no kernel can have more than 256 items in a group, but launches larger
/// ones if their registers fit, and otherwise fails at the launch.
inline bool understates_groups(const DeviceInfo& device) {
    return device.nvidia_capability > 0;
}

/// PoCL's kernels work in the very memory of a CL_MEM_USE_HOST_PTR buffer, so mapping it does
/// nothing (pocl_driver_alloc_mem_obj and pocl_driver_map_mem in its source). Yet each map and
/// unmap is a command that wakes all of its threads. A remote device does not share the memory.
inline bool needs_no_mapping(const DeviceInfo& device) {
    return is_pocl_cpu(device) && device.shares_host_memory &&
           (device.name.starts_with("pthread") || device.name.starts_with("cpu"));
}

/// PoCL 3.1 crashes if a sub-buffer is copied by rectangles, or to or from an image.
inline bool mishandles_sub_buffers(const DeviceInfo& device) {
    return device.platform == pocl_platform;
}

/// PoCL renames its built-in functions with macros, which also put "_cl_" before a kernel or a
/// parameter that has such a name, as `rotate` and `step` do.
inline std::string as_written(const std::string& name) {
    return name.starts_with("_cl_") ? name.substr(4) : name;
}

/// When it starts, Khronos's loader cuts OCL_ICD_FILENAMES at its first colon in place, and a child
/// process would then find only one driver. This object puts the text back when it goes.
class KeptDriverList {
public:
    KeptDriverList();
    ~KeptDriverList();

private:
    char* place_;
    std::string text_;
};

} // namespace clfilter
