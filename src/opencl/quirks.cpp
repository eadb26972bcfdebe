#include "opencl/quirks.hpp"

#include "base/sizes.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace clfilter {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

/// PoCL writes each source out with all of its headers, which comes to more than a megabyte.
constexpr std::uintmax_t largest_compiler_file = 2 * mebibyte;

fs::path pocl_cache() {
    if (const std::string chosen = variable("POCL_CACHE_DIR"); !chosen.empty())
        return fs::absolute(chosen);
    if (const std::string cache = variable("XDG_CACHE_HOME"); !cache.empty())
        return fs::path(cache) / "pocl/kcache";
    if (const std::string home = variable("HOME"); !home.empty())
        return fs::path(home) / ".cache/pocl/kcache";
    return "/tmp/pocl/kcache";
}

bool can_create_in(fs::path folder) {
    std::error_code absent;
    while (!fs::exists(folder, absent) && folder.has_relative_path())
        folder = folder.parent_path();
    return fs::is_directory(folder, absent) && ::access(folder.c_str(), W_OK | X_OK) == 0 &&
           fs::space(folder, absent).available >= 8 * largest_compiler_file;
}

std::array<std::recursive_mutex, 3> stream_mutexes;

} // namespace

DriverScratch::DriverScratch() {
    if (can_create_in(pocl_cache()))
        return;
    std::error_code none;
    std::string folder = fs::temp_directory_path(none) / "clfilter-XXXXXX";
    if (none || !::mkdtemp(folder.data()))
        return;
    folder_.emplace(folder);
    ::setenv("POCL_CACHE_DIR", folder.c_str(), 1);
}

KeptDriverList::KeptDriverList()
    : place_(std::getenv("OCL_ICD_FILENAMES")), text_(place_ ? place_ : "") {}

KeptDriverList::~KeptDriverList() {
    if (place_ && text_ != place_)
        text_.copy(place_, text_.size());
}

void require_room_to_compile(const DeviceInfo& device) {
    rlimit limit{};
    if (compiles_at_launch(device) && ::getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
        limit.rlim_cur < largest_compiler_file)
        throw Error(Fault::file,
                    "cannot write the files through which PoCL compiles: File too large; raise the "
                    "file-size limit (ulimit -f) from {} KiB to {} KiB for the first run",
                    limit.rlim_cur / kibibyte, largest_compiler_file / kibibyte);
}

MutedStream::MutedStream(int fd)
    : one_at_a_time_(stream_mutexes.at(fd)), fd_(fd), saved_(::fcntl(fd, F_DUPFD_CLOEXEC, 0)) {
    const Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    std::fflush(fd == STDOUT_FILENO ? stdout : stderr);
    if (saved_ && nowhere)
        ::dup2(nowhere.get(), fd);
}

MutedStream::~MutedStream() {
    std::fflush(fd_ == STDOUT_FILENO ? stdout : stderr);
    if (saved_)
        ::dup2(saved_.get(), fd_);
}

} // namespace clfilter
