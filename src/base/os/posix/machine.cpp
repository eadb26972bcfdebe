#include "base/os/machine.hpp"

#include "base/os/descriptor.hpp"
#include "base/os/filesystem.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <thread>

namespace clfilter {
namespace {

bool lists(std::string_view items, std::string_view item) {
    return std::ranges::count(split(items, ','), item) > 0;
}

/// Where the groups from `top` down are to be seen.
struct GroupMount {
    std::string folder;
    fs::path top = "/";
};

/// The kernel's lists of this process's control groups, and of its mounts.
struct GroupTables {
    std::string groups;
    std::string mounts;

    explicit GroupTables(const std::string& root) {
        std::getline(std::ifstream(root + "/proc/self/cgroup"), groups, '\0');
        std::getline(std::ifstream(root + "/proc/self/mountinfo"), mounts, '\0');
    }
};

/// `controller` is empty for version 2.
std::vector<GroupMount> group_mounts(const GroupTables& tables, std::string_view controller) {
    std::vector<GroupMount> mounts;
    // A line is ID PARENT DEVICE TOP FOLDER ... TYPE SOURCE OPTIONS.
    for (const std::string_view line : split(tables.mounts, '\n')) {
        const auto fields = split(line, ' ');
        if (fields.size() < 10)
            continue;
        const std::string_view type = fields[fields.size() - 3];
        if (controller.empty() ? type == "cgroup2"
                               : type == "cgroup" && lists(fields.back(), controller))
            mounts.push_back({std::string(fields[4]), fields[3]});
    }
    if (mounts.empty())
        mounts.push_back({fmt::format("/sys/fs/cgroup/{}", controller)});
    return mounts;
}

/// The folders of this process's control groups, of either version, and of those that enclose them,
/// whose limits hold too.
std::vector<std::string> group_folders(const std::string& root, std::string_view controller) {
    std::vector<std::string> folders;
    static const GroupTables own_tables("");
    const GroupTables tables = root.empty() ? own_tables : GroupTables(root);
    // A line is NUMBER:CONTROLLERS:PATH. Version 2 names no controller.
    for (const std::string_view line : split(tables.groups, '\n')) {
        const auto fields = split(line, ':');
        if (fields.size() < 3 || (!fields[1].empty() && !lists(fields[1], controller)))
            continue;
        const fs::path own = line.substr(fields[0].size() + fields[1].size() + 2);
        for (const GroupMount& mount : group_mounts(tables, fields[1].empty() ? "" : controller)) {
            fs::path folder = root + mount.folder;
            folders.push_back(folder);
            for (const fs::path& part : own.lexically_relative(mount.top)) {
                if (part == "." || part == "..")
                    break;
                folders.push_back(folder /= part);
            }
        }
    }
    return folders;
}

} // namespace

std::optional<int> cores_by_quota(const std::string& root) {
    std::optional<int> cores;
    for (const std::string& folder : group_folders(root, "cpu")) {
        // No quota is "max" in version 2, and -1 in version 1.
        std::int64_t quota = 0;
        std::int64_t period = 0;
        if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
            std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
            std::ifstream(folder + "/cpu.cfs_period_us") >> period;
        }
        if (quota > 0 && period > 0)
            cores = static_cast<int>(std::min<std::int64_t>(
                (quota - 1) / period + 1, cores.value_or(std::numeric_limits<int>::max())));
    }
    return cores;
}

int usable_cores() {
    static const std::optional<int> quota = cores_by_quota();
    cpu_set_t allowed;
    const int cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                          ? CPU_COUNT(&allowed)
                          : std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
    return std::min(cores, quota.value_or(cores));
}

std::size_t usable_memory(const std::string& root) {
    auto memory = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
    for (const std::string& folder : group_folders(root, "memory"))
        for (const char* name : {"/memory.max", "/memory.limit_in_bytes"})
            if (std::size_t limit = 0; std::ifstream(folder + name) >> limit)
                memory = std::min(memory, limit);
    return memory;
}

std::size_t threads_left_by_quota(const std::string& root) {
    std::size_t left = SIZE_MAX;
    for (const std::string& folder : group_folders(root, "pids"))
        if (std::size_t most = 0, now = 0; std::ifstream(folder + "/pids.max") >> most &&
                                           std::ifstream(folder + "/pids.current") >> now)
            left = std::min(left, most - std::min(most, now));
    return left;
}

std::optional<std::string> find_environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? std::optional<std::string>(value) : std::nullopt;
}

void set_environment_variable(const char* name, const std::optional<std::string>& value) {
    if (value)
        ::setenv(name, value->c_str(), 1);
    else
        ::unsetenv(name);
}

std::shared_ptr<std::uint8_t> allocate_at_once(std::size_t size) {
    constexpr std::size_t huge_page = 2 * mebibyte;
    void* bytes = nullptr;
    if (::posix_memalign(&bytes, size >= huge_page ? huge_page : sizeof bytes, size) != 0)
        throw std::bad_alloc();
    if (size >= huge_page)
        ::madvise(bytes, size / huge_page * huge_page, MADV_HUGEPAGE);
    return {static_cast<std::uint8_t*>(bytes), std::free};
}

std::shared_ptr<std::uint8_t> allocate_fenced(std::size_t size, std::size_t fence) {
    const std::size_t total = size + 2 * fence;
    void* start =
        ::mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return nullptr;
    const std::shared_ptr<std::uint8_t> inside(static_cast<std::uint8_t*>(start) + fence,
                                               [=](void*) { ::munmap(start, total); });
    return ::mprotect(inside.get(), size, PROT_READ | PROT_WRITE) == 0 ? inside : nullptr;
}

std::string peek_memory(const void* address, std::size_t most) {
    // A write from a wrong address fails, where a read would crash.
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        return "";
    const Descriptor reading(ends[0]);
    const Descriptor writing(ends[1]);
    std::string bytes;
    for (std::array<char, 4 * kibibyte> page{}; bytes.size() < most;) {
        const char* const next = static_cast<const char*>(address) + bytes.size();
        const std::size_t size =
            std::min(most - bytes.size(),
                     page.size() - reinterpret_cast<std::uintptr_t>(next) % page.size());
        // A sanitizer in the process would object to the C library's own call.
        if (::syscall(SYS_write, writing.get(), next, size) <= 0)
            break;
        bytes.append(page.data(),
                     std::max<std::ptrdiff_t>(read_fully(reading.get(), page.data(), size), 0));
    }
    return bytes;
}

void allocate_frugally() {
#ifdef __GLIBC__
    // These are the values that glibc starts with. Setting them stops it from raising them.
    constexpr int threshold = 128 * 1024;
    ::mallopt(M_MMAP_THRESHOLD, threshold);
    ::mallopt(M_TRIM_THRESHOLD, threshold);
#endif
}

void keep_freed_memory() {
#ifdef __GLIBC__
    ::mallopt(M_MMAP_THRESHOLD, 24 * mebibyte);
    ::mallopt(M_TRIM_THRESHOLD, 32 * mebibyte);
#endif
}

void share_one_heap() {
#ifdef __GLIBC__
    ::mallopt(M_ARENA_MAX, 1);
#endif
}

void return_freed_memory() {
#ifdef __GLIBC__
    ::malloc_trim(0);
#endif
}

} // namespace clfilter
