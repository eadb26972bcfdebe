#pragma once

#include <sys/stat.h>

#include <string>
#include <vector>

namespace clfilter {

/// What a new file could not take over from an old one.
struct NotKept {
    bool owner = false;
    /// The new file's group then has no more rights than everyone had.
    bool group = false;
    std::vector<std::string> attributes; ///< Their names; an ACL is one of them.
};

/// Gives the open file `fd` the owner, group, mode, ACL and extended attributes of the file `path`,
/// whose status is `old`. Nobody but this process's user gains access.
NotKept copy_attributes(const std::string& path, const struct stat& old, int fd);

} // namespace clfilter
