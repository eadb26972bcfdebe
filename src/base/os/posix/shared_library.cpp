#include "base/os/shared_library.hpp"

#include "base/os/filesystem.hpp"
#include "base/text.hpp"

#include <dlfcn.h>
#include <link.h>

#include <span>

namespace clfilter {

SharedLibrary::SharedLibrary(const char* name) : handle_(::dlopen(name, RTLD_LAZY | RTLD_LOCAL)) {
    if (!handle_)
        problem_ = printable(::dlerror());
}

void* SharedLibrary::address_of(const char* name) {
    void* found = handle_ ? ::dlsym(handle_, name) : nullptr;
    if (handle_ && !found)
        problem_ = std::string("it is too old to have ") + name;
    return found;
}

bool load_opencl_loader() {
    return true; // It is linked.
}

std::vector<std::string> loaded_libraries() {
    std::vector<std::string> paths;
    ::dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t, void* data) {
            static_cast<decltype(paths)*>(data)->emplace_back(library->dlpi_name);
            return 0;
        },
        &paths);
    return paths;
}

std::string own_library() {
    Dl_info own{};
    std::error_code gone;
    return ::dladdr(reinterpret_cast<void*>(own_library), &own) == 0
               ? ""
               : fs::canonical(own.dli_fname, gone);
}

std::vector<std::string_view> segments_of_library(std::string_view prefix) {
    std::pair search{prefix, std::vector<std::string_view>()};
    ::dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t, void* data) {
            auto& [wanted, found] = *static_cast<decltype(search)*>(data);
            if (!fs::path(library->dlpi_name).filename().native().starts_with(wanted))
                return 0;
            for (const auto& part : std::span(library->dlpi_phdr, library->dlpi_phnum))
                if (part.p_type == PT_LOAD && (part.p_flags & (PF_R | PF_W)) == PF_R)
                    found.emplace_back(
                        // NOLINTNEXTLINE(performance-no-int-to-ptr): the linker gives a number.
                        reinterpret_cast<const char*>(library->dlpi_addr + part.p_vaddr),
                        part.p_filesz);
            return 1;
        },
        &search);
    return search.second;
}

} // namespace clfilter
