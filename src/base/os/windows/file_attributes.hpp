#pragma once

#include "base/os/atomic_file.hpp"
#include "base/os/windows/api.hpp"

namespace clfilter::windows {

/// What a new file takes over from the one that it replaces.
class OldAttributes {
public:
    /// Nothing, with `errno` set, if it is marked as read-only or its security cannot be read.
    static std::optional<OldAttributes> of(const std::string& path);

    /// The new file is made with these, so that it is never open to more users than the old one.
    [[nodiscard]] DWORD flags() const;
    [[nodiscard]] SECURITY_ATTRIBUTES security();

    /// Gives the new file the exact list of rights, the owner, the date of creation and the named
    /// streams, such as the mark of a download.
    NotKept finish(const std::string& path, const Descriptor& file);

private:
    std::vector<std::string> copy_streams_to(const std::string& path) const;

    std::string path_;
    FILE_BASIC_INFO basic_{};
    std::vector<std::uint8_t> rights_; ///< Empty if the file system has none.
    std::vector<std::uint8_t> owners_;
};

} // namespace clfilter::windows
