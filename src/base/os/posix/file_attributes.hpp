#pragma once

#include "base/os/atomic_file.hpp"

#include <sys/stat.h>

namespace clfilter {

/// Gives the open file `fd` the owner, group, mode, ACL and extended attributes of the file `path`,
/// whose status is `old`. Nobody but this process's user gains access.
NotKept copy_attributes(const std::string& path, const struct stat& old, int fd);

} // namespace clfilter
