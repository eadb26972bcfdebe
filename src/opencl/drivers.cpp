#include "opencl/drivers.hpp"

#include "base/os/conventions.hpp"
#include "base/os/descriptor.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/machine.hpp"
#include "base/os/shared_library.hpp"
#include "base/text.hpp"
#include "opencl/api.hpp"
#include "opencl/driver_needs.hpp"
#include "opencl/quirks.hpp"

#include <CL/cl_icd.h>

#include <algorithm>
#include <set>

namespace clfilter {
namespace {

/// Khronos's loader opens the libraries of the first, and takes the second for a folder of .icd
/// files. ocl-icd ignores the first, and takes the second for such a folder, one such file, or a
/// library.
constexpr const char* libraries_variable = "OCL_ICD_FILENAMES";
constexpr const char* vendors_variable = "OCL_ICD_VENDORS";

std::string file_name(const std::string& library) {
    return fs::path(library).filename();
}

bool is_pocl(const std::string& library) {
    return file_name(library).starts_with("libpocl.");
}

/// Whether `name` may be a short form of `library`, without its folder or a part of its version.
bool abbreviates(const std::string& name, const std::string& library) {
    return (library + ".").starts_with(name + ".") ||
           (file_name(library) + ".").starts_with(name + ".");
}

std::string loader_setting(const char* name, const std::string& otherwise = "") {
    const std::string value = environment_variable(name);
    return !value.empty() && loader_reads(name) ? value : otherwise;
}

/// Loaders take off a line feed, and nothing else.
std::string library_in(const fs::path& icd_file) {
    std::string library = read_file(icd_file, 4 * kibibyte, Fault::device);
    if (library.ends_with('\n'))
        library.pop_back();
    return library;
}

std::set<std::string> listed_libraries() {
    std::set<std::string> libraries;
    const std::string list = loader_setting(libraries_variable);
    for (const std::string_view library : split(list, ':'))
        libraries.emplace(library);
    std::error_code failure;
    const std::string folder = loader_setting(
        vendors_variable,
        loader_setting("OPENCL_VENDOR_PATH", std::string(conventions::folder_of_driver_lists)));
    for (fs::directory_iterator file(folder, failure), end; file != end; file.increment(failure)) {
        try {
            if (file->path().extension() == ".icd" && file->is_regular_file(failure))
                libraries.insert(library_in(file->path()));
        } catch (const Error&) {
            continue; // So does the loader.
        }
    }
    libraries.erase("");
    return libraries;
}

/// Asks as a loader does, by the cl_khr_icd extension.
bool offers(const std::string& library, cl_device_type type) {
    // It stays open, since the loader is about to open it too.
    const auto look_up = SharedLibrary(library.c_str())
                             .find<void* (*)(const char*)>("clGetExtensionFunctionAddress");
    const auto list_platforms = reinterpret_cast<decltype(&clGetPlatformIDs)>(
        look_up ? look_up("clIcdGetPlatformIDsKHR") : nullptr);
    cl_platform_id platform = nullptr;
    if (!list_platforms || list_platforms(1, &platform, nullptr) != CL_SUCCESS || !platform)
        return false;
    if (is_pocl(library) && !obstacle_to_start(std::string(pocl_platform)).empty())
        return false;
    const cl_icd_dispatch* calls = *reinterpret_cast<cl_icd_dispatch**>(platform);
    cl_uint count = 0;
    return calls && calls->clGetDeviceIDs &&
           calls->clGetDeviceIDs(platform, type, 0, nullptr, &count) == CL_SUCCESS && count > 0;
}

} // namespace

bool loader_reads(const char* variable) {
    return std::ranges::any_of(segments_of_library("libOpenCL."), [&](std::string_view segment) {
        return contains(segment, variable);
    });
}

InstalledDrivers installed_drivers() {
    InstalledDrivers drivers;
    for (const std::string& library : listed_libraries()) {
        auto& kind = is_pocl(library) || file_name(library).starts_with("libintelocl.")
                         ? drivers.for_cpus
                         : drivers.others;
        // One driver is often listed twice, as libpocl.so.2 and as libpocl.so.2.12.0.
        if (std::ranges::none_of(kind, [&](const std::string& known) {
                return abbreviates(known, library) || abbreviates(library, known);
            }))
            kind.push_back(library);
    }
    return drivers;
}

bool is_any_driver_loaded() {
    std::set<std::string> drivers = listed_libraries();
    drivers.insert("libcuda.so");
    for (const std::string& loaded : loaded_libraries())
        for (const std::string& driver : drivers)
            if (abbreviates(file_name(driver), loaded) || abbreviates(file_name(loaded), driver))
                return true;
    return false;
}

bool is_nvidia_driver(const std::string& library) {
    return file_name(library).starts_with("libnvidia-opencl.");
}

SoleDriver::SoleDriver(std::string library, Purpose purpose)
    : library_(std::move(library)), purpose_(purpose) {
    for (const char* name : {libraries_variable, vendors_variable}) {
        replaced_.emplace_back(name, find_environment_variable(name));
        set_environment_variable(name, library_);
    }
}

bool SoleDriver::start() {
    require_room_to_load_drivers();
    if (offers(library_, purpose_ == Purpose::cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU))
        return true;
    withdraw();
    return false;
}

void SoleDriver::withdraw() {
    // That neither frees nor moves what another thread's getenv is reading.
    for (const auto& [name, value] : std::exchange(replaced_, {}))
        set_environment_variable(name, value);
}

} // namespace clfilter
