#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace clfilter {

/// The cores that this process may run on, or fewer if its quota would not keep them busy.
int usable_cores();
/// The CPU time that a container or a service may use, in cores and rounded up, if it is limited.
/// `root` is where /proc and /sys are found.
std::optional<int> cores_by_quota(const std::string& root = "");
/// The machine's RAM in bytes, or less where a container or a cluster's scheduler sets a limit.
std::size_t usable_memory(const std::string& root = "");
/// How many more threads and processes a container or a service may start.
std::size_t threads_left_by_quota(const std::string& root = "");

/// Nothing if it is unset.
std::optional<std::string> find_environment_variable(const char* name);
/// With nothing, it is unset.
void set_environment_variable(const char* name, const std::optional<std::string>& value);
/// Its value, or `otherwise` if it is unset or empty.
inline std::string environment_variable(const char* name, const std::string& otherwise = "") {
    const std::string value = find_environment_variable(name).value_or("");
    return value.empty() ? otherwise : value;
}

/// Memory of undefined content, all of which is about to be written. It asks for huge pages, which
/// makes that several times quicker.
std::shared_ptr<std::uint8_t> allocate_at_once(std::size_t size);

/// Memory with `fence` bytes on each side at which any access crashes. They cost only address
/// space. Null if there is too little of that.
std::shared_ptr<std::uint8_t> allocate_fenced(std::size_t size, std::size_t fence);

/// Up to `most` bytes of this process at an address that may be wrong: as many as can be read.
std::string peek_memory(const void* address, std::size_t most);

// The C library keeps freed memory for reuse, up to 64 MiB for each thread. That is faster, but
// breaks a tight limit.

/// From now on, large blocks go back to the system as soon as they are freed.
void allocate_frugally();
/// From now on, each thread keeps up to 32 MiB, so that blocks for whole files need no fresh pages.
void keep_freed_memory();
/// Gives back what has been kept so far.
void return_freed_memory();
/// From now on, new threads do not each reserve 64 MiB of address space for a heap of their own.
void share_one_heap();

} // namespace clfilter
