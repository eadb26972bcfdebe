#include "base/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <thread>

namespace clfilter {

int usable_cores() {
    cpu_set_t allowed;
    if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
    return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

std::size_t usable_memory() {
    auto memory = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        if (!line.starts_with("0::/"))
            continue;
        // The limit of every enclosing control group holds too.
        for (std::filesystem::path group = line.substr(3);; group = group.parent_path()) {
            std::ifstream file("/sys/fs/cgroup" + group.native() + "/memory.max");
            if (std::size_t limit = 0; file >> limit)
                memory = std::min(memory, limit);
            if (!group.has_relative_path())
                break;
        }
    }
    return memory;
}

} // namespace clfilter
