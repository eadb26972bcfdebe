#include "base/os/machine.hpp"

#include "base/os/windows/api.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace clfilter {

int usable_cores() {
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed != 0 ? std::popcount(allowed)
                        : static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

std::size_t usable_memory(const std::string& /*root*/) {
    MEMORYSTATUSEX machine{sizeof machine};
    GlobalMemoryStatusEx(&machine);
    std::size_t memory = machine.ullTotalPhys;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
    QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job,
                              nullptr);
    if ((job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0)
        memory = std::min(memory, job.ProcessMemoryLimit);
    if ((job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0)
        memory = std::min(memory, job.JobMemoryLimit);
    return memory;
}

std::optional<std::string> find_environment_variable(const char* name) {
    const auto value = windows::text_from([key = windows::wide(name)](wchar_t* to, DWORD size) {
        return GetEnvironmentVariableW(key.c_str(), to, size);
    });
    return value ? std::optional(windows::narrow(*value)) : std::nullopt;
}

void set_environment_variable(const char* name, const std::optional<std::string>& value) {
    SetEnvironmentVariableW(windows::wide(name).c_str(),
                            value ? windows::wide(*value).c_str() : nullptr);
}

std::shared_ptr<std::uint8_t> allocate_at_once(std::size_t size) {
    return {static_cast<std::uint8_t*>(operator new(size)),
            [](void* bytes) { operator delete(bytes); }};
}

std::shared_ptr<std::uint8_t> allocate_fenced(std::size_t size, std::size_t fence) {
    void* start = VirtualAlloc(nullptr, size + 2 * fence, MEM_RESERVE, PAGE_NOACCESS);
    if (!start)
        return nullptr;
    const std::shared_ptr<std::uint8_t> inside(static_cast<std::uint8_t*>(start) + fence,
                                               [=](void*) { VirtualFree(start, 0, MEM_RELEASE); });
    return VirtualAlloc(inside.get(), size, MEM_COMMIT, PAGE_READWRITE) ? inside : nullptr;
}

// Windows' heap gives large blocks back as soon as they are freed.

void allocate_frugally() {}
void keep_freed_memory() {}
void return_freed_memory() {}
void share_one_heap() {}

} // namespace clfilter
