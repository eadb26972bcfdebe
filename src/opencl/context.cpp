#include "opencl/context.hpp"

#include "base/text.hpp"
#include "opencl/api.hpp"
#include "opencl/quirks.hpp"

namespace clfilter {
namespace {

std::string clean(const std::string& text) {
    return std::string(trim(text.substr(0, text.find('\0'))));
}

DeviceInfo describe(const cl::Platform& platform, const cl::Device& device, int index) {
    DeviceInfo info{.index = index,
                    .name = clean(device.getInfo<CL_DEVICE_NAME>()),
                    .platform = clean(platform.getInfo<CL_PLATFORM_NAME>()),
                    .platform_version = clean(platform.getInfo<CL_PLATFORM_VERSION>()),
                    .version = clean(device.getInfo<CL_DEVICE_VERSION>()),
                    .driver = clean(device.getInfo<CL_DRIVER_VERSION>()),
                    .compute_units =
                        static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
                    .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                    .largest_buffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
                    .buffer_alignment = device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8,
                    .local_memory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()};
    cl_bool unified = CL_FALSE;
    device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified);
    info.shares_host_memory = unified != CL_FALSE;

    const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
    if ((type & CL_DEVICE_TYPE_CPU) != 0)
        info.kind = DeviceKind::cpu;
    else if ((type & CL_DEVICE_TYPE_GPU) != 0)
        info.kind = info.shares_host_memory ? DeviceKind::integrated_gpu : DeviceKind::discrete_gpu;
    else
        info.kind = DeviceKind::accelerator;

    if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_device_attribute_query") !=
        std::string::npos) {
        cl_uint major = 0;
        device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &major);
        info.nvidia_capability = static_cast<int>(major);
    }
    return info;
}

/// The kernels are built from source, and they unpack words as little-endian.
bool is_usable(const cl::Device& device) {
    return device.getInfo<CL_DEVICE_AVAILABLE>() &&
           device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() &&
           device.getInfo<CL_DEVICE_ENDIAN_LITTLE>();
}

struct Found {
    std::vector<DeviceInfo> infos;
    std::vector<cl::Device> devices;
};

Found find_devices() {
    const KeptDriverList kept;
    Found found;
    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0)
        return found;
    std::vector<cl::Platform> platforms;
    checked(Fault::device, "list the OpenCL platforms", [&] { cl::Platform::get(&platforms); });
    for (const cl::Platform& platform : platforms) {
        try {
            std::vector<cl::Device> devices;
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
            for (const cl::Device& device : devices) {
                if (!is_usable(device))
                    continue;
                found.infos.push_back(
                    describe(platform, device, static_cast<int>(found.infos.size())));
                found.devices.push_back(device);
            }
        } catch (const cl::Error&) {
            continue; // A driver that is left over from other hardware must not hide the rest.
        }
    }
    return found;
}

} // namespace

std::vector<DeviceInfo> list_devices() {
    return find_devices().infos;
}

Context::Context(const std::string& wish) {
    const Found found = find_devices();
    info_ = choose_device(found.infos, wish);
    device_ = std::make_shared<cl::Device>(found.devices[info_.index]);
    context_ = checked(Fault::device, "open " + printable(info_.name),
                       [&] { return std::make_shared<cl::Context>(*device_); });
}

} // namespace clfilter
