#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace clfilter {

/// What the system knows of a file.
struct FileStatus {
    /// The same for all of a file's names.
    using Id = std::pair<std::uint64_t, std::uint64_t>;

    Id id;
    bool is_regular = false;
    bool is_sticky = false; ///< In such a folder, only a file's owner may remove it.
    bool is_roots = false;
    std::uint64_t size = 0;
    std::uint64_t links = 0;
    std::pair<std::int64_t, std::int64_t> modified; ///< Seconds and nanoseconds, of its content.
    std::pair<std::int64_t, std::int64_t> changed;  ///< The same, of anything about it.

    friend bool operator==(const FileStatus&, const FileStatus&) = default;
};

enum class Symlinks { follow, keep };

/// Nothing, with `errno` set, if it cannot be had.
std::optional<FileStatus> status_of(const std::string& path, Symlinks links = Symlinks::follow);
std::optional<FileStatus> status_of(int fd);

enum class Right { read, write, read_and_write };

/// False, with `errno` set, unless this process has that right to `path`.
bool may(Right right, const std::string& path);

/// Whether `name` still leads to the open file, and has not been removed or replaced.
bool has_name(int fd, const std::string& name);

/// Whether a shell's pattern matches `name`, in any letter case.
bool matches_glob(const std::string& glob, const std::string& name);

} // namespace clfilter
