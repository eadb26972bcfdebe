#include "opencl/driver_scratch.hpp"

#include "base/os/conventions.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/machine.hpp"
#include "opencl/driver_needs.hpp"
#include "opencl/program_cache.hpp"

#include <algorithm>

namespace clfilter {
namespace {

const ScratchFolder* current = nullptr;

void suggest_variable(const char* name, const char* value) {
    if (!find_environment_variable(name))
        set_environment_variable(name, value);
}

} // namespace

DriverScratch::DriverScratch() {
    // PoCL sets this as it starts, while a decoder's thread may be in getenv. Adding a variable
    // frees the list that getenv reads, and replacing one does not.
    suggest_variable("HWLOC_PLUGINS_PATH", "/dev/null");
    // To ask each core about its caches, hwloc moves to it, although Linux has told it of them.
    if (std::error_code unknown; fs::exists("/sys/devices/system/cpu/cpu0/cache/index0", unknown))
        suggest_variable("HWLOC_COMPONENTS", "-x86");
    if (claim_folder_in(environment_variable("POCL_CACHE_DIR")))
        return;
    for (const std::string& place : conventions::temporary_folders())
        if (claim_folder_in(place))
            return;
    std::error_code ignored;
    fs::create_directories(ProgramCache::default_folder(), ignored);
    claim_folder_in(ProgramCache::default_folder());
}

DriverScratch::~DriverScratch() {
    current = nullptr;
}

bool DriverScratch::claim_folder_in(const std::string& place) {
    // PoCL loads libraries from it.
    if (!can_hold_programs(place, 8 * CompilerNeeds::file_size) || !folder_.claim_in(place))
        return false;
    current = &folder_;
    set_environment_variable("POCL_CACHE_DIR", folder_.path());
    // Without this PoCL would remove a program's files before they could be kept.
    set_environment_variable("POCL_KERNEL_CACHE", "1");
    return true;
}

std::string DriverScratch::folder_of(std::string_view binary) {
    // The binary's header has the folder's name: 40 of the letters A to P, but a slash for the
    // third.
    constexpr std::size_t length = 40;
    if (!current || !binary.starts_with("poclbin"))
        return "";
    const std::string_view header = binary.substr(0, 256);
    for (std::size_t at = 0; at + length <= header.size(); ++at) {
        const std::string_view name = header.substr(at, length);
        if (name[2] == '/' &&
            std::ranges::count_if(name, [](char c) { return c >= 'A' && c <= 'P'; }) == length - 1)
            return fmt::format("{}/{}", current->path(), name);
    }
    return "";
}

std::vector<std::string> files_below(const std::string& folder) {
    std::vector<std::string> paths;
    std::error_code failure;
    for (fs::recursive_directory_iterator item(folder, failure), end; !failure && item != end;
         item.increment(failure))
        if (item->is_regular_file(failure))
            paths.push_back(item->path().native().substr(folder.size() + 1));
    return paths;
}

std::vector<std::string> read_folder(const std::string& folder) {
    std::vector<std::string> files;
    for (const std::string& path : files_below(folder)) {
        files.push_back(path);
        files.push_back(read_file(fs::path(folder) / path, 64 * mebibyte, Fault::file));
    }
    return files;
}

bool fill_folder(const std::string& folder, const std::vector<std::string>& files) {
    for (std::size_t i = 0; i + 1 < files.size(); i += 2) {
        if (files[i].find("..") != std::string::npos)
            return false;
        const fs::path path = fmt::format("{}/{}", folder, files[i]);
        std::error_code ignored;
        fs::create_directories(path.parent_path(), ignored);
        const Descriptor file = create_program_file(path);
        if (!file && errno == EEXIST)
            continue;
        if (!file || !write_fully(file.get(), files[i + 1].data(), files[i + 1].size())) {
            fs::remove(path, ignored);
            return false;
        }
    }
    return true;
}

} // namespace clfilter
