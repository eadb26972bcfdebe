#include "trace/environment.hpp"

#include "base/os/atomic_file.hpp"
#include "base/os/file_status.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/machine.hpp"
#include "base/os/shared_library.hpp"
#include "base/os/subprocess.hpp"
#include "base/sizes.hpp"
#include "layer/messages.hpp"
#include "opencl/drivers.hpp"

#include <algorithm>

namespace clfilter {
namespace {

constexpr const char* layers_variable = "OPENCL_LAYERS";
constexpr const char* loader_name = "libOpenCL.so.1";

fs::path layer_path() {
    const fs::path programs = fs::canonical(own_program()).parent_path();
    for (const fs::path& folder : {programs, programs / CLFILTER_LIBRARIES / "clfilter"})
        if (const fs::path path = folder / "libclfilter-layer.so"; status_of(path))
            return fs::canonical(path);
    throw Error(
        Fault::device, "trace needs libclfilter-layer.so, which is missing from {}",
        printable((programs / CLFILTER_LIBRARIES / "clfilter").lexically_normal().native()));
}

std::string in_front(const std::string& item, const char* list_variable) {
    const std::string list = environment_variable(list_variable);
    return list.empty() ? item : item + ":" + list;
}

std::optional<fs::path> loader_with_layers() {
    const std::string folders =
        in_front("/usr/lib/" CLFILTER_ARCHITECTURE ":/usr/lib64:/usr/lib", "LD_LIBRARY_PATH");
    for (const std::string_view folder : split(folders, ':'))
        if (fs::path path = fs::path(folder) / loader_name;
            path.is_absolute() && may(Right::read, path) &&
            contains(read_file(path, 64 * mebibyte, Fault::device), layers_variable))
            return path;
    return std::nullopt;
}

/// Puts `loader` in the place of the usual one, and tells it of the drivers that that has.
void swap_loader(const fs::path& loader, const fs::path& folder, TraceEnvironment& environment) {
    // Some programs open it by its short name.
    for (const char* name : {loader_name, "libOpenCL.so"})
        fs::create_symlink(loader, folder / name);
    auto [drivers, others] = installed_drivers();
    drivers.insert(drivers.end(), others.begin(), others.end());
    for (std::size_t i = 0; i < drivers.size(); ++i) {
        AtomicFile file(folder / fmt::format("{}.icd", i));
        file.write(drivers[i] + "\n");
        file.commit();
    }
    environment.variables.insert({{"LD_LIBRARY_PATH", in_front(folder, "LD_LIBRARY_PATH")},
                                  {"LD_PRELOAD", in_front(loader, "LD_PRELOAD")},
                                  {"OCL_ICD_VENDORS", folder},
                                  {"OCL_ICD_FILENAMES", ""}});
}

} // namespace

TraceEnvironment trace_environment(const std::string& address, const std::string& folder) {
    const std::string layer = layer_path();
    if (contains(layer, ":"))
        throw Error(Fault::device, About{printable(layer)},
                    "a loader takes no layer with a colon in its path");
    TraceEnvironment environment{
        {{layers_variable, in_front(layer, layers_variable)}, {layer::address_variable, address}}};
    // A program that loads a cached binary shows no source.
    for (const auto& [name, off] :
         {std::pair("OPENCV_OPENCL_CACHE_ENABLE", "0"), {"PYOPENCL_NO_CACHE", "1"}})
        environment.variables[name] = environment_variable(name, off);
    if (loader_reads(layers_variable))
        return environment;

    const std::vector<std::string> loaded = loaded_libraries();
    const auto usual = std::ranges::find_if(
        loaded, [](const std::string& path) { return contains(path, "libOpenCL."); });
    const std::string lack = fmt::format("the OpenCL loader {} has no layers",
                                         printable(usual == loaded.end() ? loader_name : *usual));
    const auto other = loader_with_layers();
    if (!other) {
        environment.loader_note = lack +
                                  ", so only a program that brings its own can be traced; install "
                                  "ocl-icd 2.3 or later, which Debian calls ocl-icd-libopencl1";
        return environment;
    }
    swap_loader(*other, folder, environment);
    environment.loader_note =
        fmt::format("{}, so the program gets {}, which may list the platforms in another order",
                    lack, printable(other->native()));
    return environment;
}

} // namespace clfilter
