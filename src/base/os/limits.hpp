#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <string>

// The limits that `ulimit`, a container or a cluster's scheduler puts on this process.

namespace clfilter {

// For messages. Each names the limit, its value and how it is set.
std::string limit_on_processes();
std::string limit_on_open_files();
std::string limit_on_address_space();

/// How many more threads or processes can run at once, counting up to `wanted`.
int startable_threads(int wanted);
/// How many more files can be open at once, counting up to `wanted`.
int free_descriptors(int wanted);
/// Has Linux make room for a run's descriptors. Call it before any thread starts: after that, each
/// doubling of its table stalls the process for some 10 ms.
void reserve_descriptors();
/// Raises the limit on open files as far as the system lets it.
void allow_most_open_files();

/// In bytes.
std::optional<std::size_t> limit_on_file_size();

/// The bytes that can still be mapped, or nothing if there is no limit on that.
std::optional<std::size_t> free_address_space();
/// The address space that a thread's stack takes.
std::size_t thread_stack_bytes();

/// What to tell the user of an exception. Where it comes from a limit, this names the limit.
std::string cause_of(const std::exception& error);

} // namespace clfilter
