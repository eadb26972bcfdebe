#include "opencl/driver_scratch.hpp"

#include "base/os/machine.hpp"
#include "opencl/driver_needs.hpp"
#include "opencl/program_cache.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace clfilter {
namespace {

namespace fs = std::filesystem;

const ScratchName* current = nullptr;

/// PoCL loads libraries from it, so its file system must let them run.
bool is_fit(const std::string& place) {
    struct statvfs disk {};
    return ::statvfs(place.c_str(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) == 0 &&
           disk.f_bavail * disk.f_frsize >= 8 * CompilerNeeds::file_size;
}

/// Opens `name` if it is a folder that only this user can use, and no live run does.
Descriptor lock_folder(const std::string& name, bool is_new) {
    Descriptor folder(::open(name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat status {};
    if (!folder || ::fstat(folder.get(), &status) != 0 ||
        (!is_new && (status.st_uid != ::geteuid() || (status.st_mode & 077) != 0)))
        return {};
    // Where folders cannot be locked, as on NFS, only a new one is known to be free.
    const bool ours =
        ::flock(folder.get(), LOCK_EX | LOCK_NB) == 0 || (is_new && errno != EWOULDBLOCK);
    return ours && has_name(folder.get(), name) ? std::move(folder) : Descriptor();
}

} // namespace

DriverScratch::DriverScratch() {
    // PoCL sets this as it starts, while a decoder's thread may be in getenv. Adding a variable
    // frees the list that getenv reads, and replacing one does not.
    ::setenv("HWLOC_PLUGINS_PATH", "/dev/null", 0);
    for (const std::string& place :
         {environment_variable("POCL_CACHE_DIR"), environment_variable("TMPDIR"),
          std::string("/tmp"), std::string("/dev/shm")})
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
    if (!is_fit(place))
        return false;
    // The names are few and fixed, so the next run takes over what a killed one has left.
    for (int slot = 0;; ++slot) {
        std::error_code failure;
        const std::string name =
            fs::absolute(place, failure) / fmt::format("clfilter-{}-{}", ::geteuid(), slot);
        const bool is_new = ::mkdir(name.c_str(), 0700) == 0;
        if (!is_new && errno != EEXIST)
            return false;
        lock_ = lock_folder(name, is_new);
        if (!lock_ && errno == EMFILE) {
            ::rmdir(is_new ? name.c_str() : "");
            return false;
        }
        if (!lock_)
            continue;
        current = &folder_.emplace(name);
        for (fs::directory_iterator item(name, failure), end; !failure && item != end;
             item.increment(failure))
            fs::remove_all(item->path(), failure);
        ::setenv("POCL_CACHE_DIR", name.c_str(), 1);
        // Without this PoCL would remove a program's files before they could be kept.
        ::setenv("POCL_KERNEL_CACHE", "1", 1);
        return true;
    }
}

std::string DriverScratch::folder() {
    return current ? current->path() : "";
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
        const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700));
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
