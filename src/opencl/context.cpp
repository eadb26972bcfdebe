#include "opencl/context.hpp"

#include "base/os/limits.hpp"
#include "base/os/shared_library.hpp"
#include "base/text.hpp"
#include "opencl/api.hpp"
#include "opencl/driver_needs.hpp"
#include "opencl/quirks.hpp"

namespace clfilter {
namespace {

std::string clean(const std::string& text) {
    return std::string(trim(text.substr(0, text.find('\0'))));
}

DeviceInfo describe(const cl::Platform& platform, const cl::Device& device) {
    DeviceInfo info{.name = clean(device.getInfo<CL_DEVICE_NAME>()),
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

    if (contains(device.getInfo<CL_DEVICE_EXTENSIONS>(), "cl_nv_device_attribute_query")) {
        cl_uint major = 0;
        device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &major);
        info.nvidia_capability = static_cast<int>(major);
    }
    return info;
}

Abilities abilities_of(const cl::Device& device) {
    std::string language;
    // OpenCL 1.0 cannot be asked, and its own version says enough.
    if (!device.getInfo<CL_DEVICE_VERSION>().starts_with("OpenCL 1.0"))
        language = clean(device.getInfo<CL_DEVICE_OPENCL_C_VERSION>());
    return {.available = device.getInfo<CL_DEVICE_AVAILABLE>() != CL_FALSE,
            .compiler = device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != CL_FALSE,
            .little_endian = device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() != CL_FALSE,
            .long_integers = clean(device.getInfo<CL_DEVICE_PROFILE>()) != "EMBEDDED_PROFILE" ||
                             contains(device.getInfo<CL_DEVICE_EXTENSIONS>(), "cles_khr_int64"),
            .language = language};
}

struct Found {
    std::vector<DeviceInfo> infos;
    std::vector<cl::Device> devices;

    void add(DeviceInfo info, const cl::Device& device) {
        info.index = static_cast<int>(infos.size());
        infos.push_back(std::move(info));
        devices.push_back(device);
    }
};

std::vector<cl::Platform> find_platforms() {
    const KeptDriverList kept;
    std::vector<cl::Platform> platforms;
    cl_uint count = 0;
    if (load_opencl_loader() && clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0)
        checked(Fault::device, "list the OpenCL platforms", [&] { cl::Platform::get(&platforms); });
    return platforms;
}

Found find_devices() {
    require_room_to_load_drivers();
    Found found;
    // These come last, so that a device's index does not depend on whether another is switched on.
    std::vector<std::pair<DeviceInfo, cl::Device>> idle;
    std::string obstacle;
    for (const cl::Platform& platform : find_platforms()) {
        try {
            if (std::string cause = obstacle_to_start(clean(platform.getInfo<CL_PLATFORM_NAME>()));
                !cause.empty()) {
                obstacle = std::move(cause);
                continue;
            }
            std::vector<cl::Device> devices;
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
            for (const cl::Device& device : devices) {
                DeviceInfo info = describe(platform, device);
                const Abilities abilities = abilities_of(device);
                info.unusable = why_unusable(info, abilities);
                if (abilities.available && abilities.compiler && abilities.little_endian)
                    found.add(std::move(info), device);
                else
                    idle.emplace_back(std::move(info), device);
            }
        } catch (const cl::Error&) {
            continue; // A driver that is left over from other hardware must not hide the rest.
        }
    }
    for (const auto& [info, device] : idle)
        found.add(info, device);
    if (found.infos.empty() && !obstacle.empty())
        throw Error(Fault::device, "{}", obstacle);
    if (found.infos.empty() && free_address_space())
        throw Error(Fault::device, "no OpenCL driver could be loaded")
            .with_hint("raise {}", limit_on_address_space());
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
