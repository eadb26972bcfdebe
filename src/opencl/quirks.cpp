#include "opencl/quirks.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

namespace clfilter {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

/// Where PoCL looks when POCL_CACHE_DIR is not set.
fs::path default_pocl_cache() {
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
    return fs::is_directory(folder, absent) && ::access(folder.c_str(), W_OK | X_OK) == 0;
}

std::mutex stderr_mutex;

} // namespace

DriverScratch::DriverScratch() {
    if (!variable("POCL_CACHE_DIR").empty() || can_create_in(default_pocl_cache()))
        return;
    std::error_code none;
    std::string folder = fs::temp_directory_path(none) / "clfilter-XXXXXX";
    if (none || !::mkdtemp(folder.data()))
        return;
    folder_.emplace(folder);
    ::setenv("POCL_CACHE_DIR", folder.c_str(), 1);
}

MutedStderr::MutedStderr()
    : one_at_a_time_(stderr_mutex), saved_(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
    const Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    if (saved_ && nowhere)
        ::dup2(nowhere.get(), STDERR_FILENO);
}

MutedStderr::~MutedStderr() {
    if (saved_)
        ::dup2(saved_.get(), STDERR_FILENO);
}

} // namespace clfilter
