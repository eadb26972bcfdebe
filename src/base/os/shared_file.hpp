#pragma once

#include "base/os/descriptor.hpp"

#include <cstdint>
#include <string>

namespace clfilter {

// A file that several processes add to, and in which they lock single bytes.

/// It follows no link, and waits for no pipe. One that is to be written is made if it is not there.
Descriptor open_shared(const std::string& path, bool writes);

enum class Lock { none, shared, exclusive };

/// Locks belong to the open file, and not to a thread. A file system without locks grants all.
bool try_lock(const Descriptor& file, std::uint64_t place, Lock lock);
void await_lock(const Descriptor& file, std::uint64_t place, Lock lock);

/// Waits until its content is on the disk. False, with `errno` set, if that fails.
[[nodiscard]] bool sync_content(const Descriptor& file);

/// False, with `errno` set, if that fails.
[[nodiscard]] bool make_empty(const Descriptor& file);

/// Removes it, or empties it if its folder cannot be written.
void remove_or_empty(const Descriptor& file, const std::string& path);

/// Lets anyone read it. If root has only just made it, it goes to the owner of `other`.
void share_with_owner(const Descriptor& file, const std::string& other);

} // namespace clfilter
