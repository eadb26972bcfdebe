#include "base/os/shared_library.hpp"

#include "base/os/filesystem.hpp"
#include "base/os/windows/api.hpp"

namespace clfilter {
namespace {

/// Nowhere but beside this code, so that no file among the user's pictures can stand in for it.
HMODULE load_beside(const std::string& file) {
    const auto path = windows::system_path(fs::path(own_library()).parent_path() / file);
    HMODULE module =
        path ? LoadLibraryExW(path->c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH) : nullptr;
    if (path && !module)
        windows::fail_with();
    return module;
}

} // namespace

SharedLibrary::SharedLibrary(const char* name) {
    std::string file = name;
    if (const std::size_t version = file.find(".so."); version != std::string::npos)
        file.replace(version, 4, "-") += ".dll";
    handle_ = load_beside(file);
    if (!handle_)
        problem_ = file + ": " + system_cause();
}

void* SharedLibrary::address_of(const char* name) {
    const FARPROC found = handle_ ? GetProcAddress(static_cast<HMODULE>(handle_), name) : nullptr;
    if (handle_ && !found)
        problem_ = std::string("it is too old to have ") + name;
    return reinterpret_cast<void*>(found);
}

bool load_opencl_loader() {
    // Its imports are delayed, and then find it loaded. A driver puts it into the system's folder.
    return LoadLibraryExW(L"OpenCL.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) != nullptr;
}

std::string own_library() {
    HMODULE module = nullptr;
    // It is never unloaded, since drivers keep threads and its runtimes keep the drivers.
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<const wchar_t*>(own_library), &module);
    return windows::path_of_module(module);
}

// These serve to choose among the drivers that a folder lists, and here none does.

std::vector<std::string> loaded_libraries() {
    return {};
}

std::vector<std::string_view> segments_of_library(std::string_view /*prefix*/) {
    return {};
}

} // namespace clfilter
