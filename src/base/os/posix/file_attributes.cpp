#include "base/os/posix/file_attributes.hpp"

#include "base/text.hpp"

#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <tuple>

namespace clfilter {
namespace {

constexpr const char* acl_name = "system.posix_acl_access";

/// What `read(data, size)` gives, where it is one of the calls for extended attributes.
template <typename Read>
std::optional<std::string> bytes_from(Read read) {
    static_assert(XATTR_LIST_MAX <= XATTR_SIZE_MAX);
    std::string bytes(XATTR_SIZE_MAX, '\0');
    const ssize_t size = read(bytes.data(), bytes.size());
    return size < 0 ? std::nullopt : std::optional(bytes.substr(0, size));
}

/// These vouch for the old content, and the kernel itself drops or renews them on a write.
bool describes_content(std::string_view name) {
    return name == "security.ima" || name == "security.evm" || name == "security.capability";
}

bool copy_attribute(const std::string& path, const std::string& name, int fd) {
    const auto value = bytes_from([&](char* to, std::size_t size) {
        return ::getxattr(path.c_str(), name.c_str(), to, size);
    });
    // A label that the system gives every file may be one that we are not allowed to set.
    return value && (::fsetxattr(fd, name.c_str(), value->data(), value->size(), 0) == 0 ||
                     value == bytes_from([&](char* to, std::size_t size) {
                         return ::fgetxattr(fd, name.c_str(), to, size);
                     }));
}

} // namespace

NotKept copy_attributes(const std::string& path, const struct stat& old, int fd) {
    // Only root may give a file away, and some file systems have no owners or modes.
    if (::fchown(fd, old.st_uid, old.st_gid) != 0)
        std::ignore = ::fchown(fd, static_cast<uid_t>(-1), old.st_gid);
    struct stat now {};
    ::fstat(fd, &now);
    NotKept not_kept{now.st_uid != old.st_uid, now.st_gid != old.st_gid};

    ::fremovexattr(fd, acl_name); // The folder may have handed one down.
    const std::string list = bytes_from([&](char* to, std::size_t size) {
                                 return ::listxattr(path.c_str(), to, size);
                             }).value_or("");
    std::vector<std::string_view> names = split(list, '\0');
    // An ACL may take away our right to set the others.
    std::stable_partition(names.begin(), names.end(),
                          [](auto name) { return !name.starts_with("system."); });
    for (const std::string_view name : names)
        if (!name.empty() && !describes_content(name) &&
            !copy_attribute(path, std::string(name), fd))
            not_kept.attributes.emplace_back(name);

    mode_t mode = old.st_mode & (not_kept.owner || not_kept.group ? 0777 : 07777);
    // Under an ACL the group's bits are its mask, which would otherwise become the group's rights.
    if (not_kept.group || std::ranges::count(not_kept.attributes, acl_name) > 0)
        mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;
    ::fchmod(fd, mode);
    return not_kept;
}

} // namespace clfilter
