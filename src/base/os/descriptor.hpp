#pragma once

#include "base/error.hpp"

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

namespace clfilter {

/// The name that stands for standard input or standard output.
inline constexpr std::string_view standard_stream = "-";

inline constexpr int standard_input = 0;
inline constexpr int standard_output = 1;
inline constexpr int standard_error = 2;

/// Owns a file descriptor. On Windows that is a handle, which fits an int.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int fd) : fd_(fd) {}
    Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(fd_, other.fd_);
        return *this;
    }
    ~Descriptor();

    [[nodiscard]] int get() const { return fd_; }
    explicit operator bool() const { return fd_ >= 0; }

private:
    int fd_ = -1;
};

/// The system's words for the number of an error.
std::string system_cause(int number = errno);

/// Reads until `size` bytes or the end. Returns the count, or -1 with `errno` set.
std::ptrdiff_t read_fully(int fd, void* data, std::size_t size);
/// Writes every byte. Returns false with `errno` set if it cannot.
[[nodiscard]] bool write_fully(int fd, const void* data, std::size_t size);

/// As `read_fully` and `write_fully`, at `offset`.
std::ptrdiff_t read_fully_at(int fd, std::uint64_t offset, void* data, std::size_t size);
[[nodiscard]] bool write_fully_at(int fd, std::uint64_t offset, const void* data, std::size_t size);

/// Opens `path`, or standard input for "-".
Descriptor open_for_reading(const std::string& path);
/// The same, but it does not wait for a named pipe's writer. Call `await_ready` before each read of
/// a pipe.
Descriptor open_without_waiting(const std::string& path);
Descriptor duplicate(int fd);

/// A new file that only this user may write and run. It fails if the name is taken.
Descriptor create_program_file(const std::string& path);

/// A new file, whose name takes the place of the XXXXXX at the end of `pattern`.
Descriptor create_unique_file(std::string& pattern);

/// False for a pipe too.
bool is_at_start(int fd);

enum class Ready { to_read, to_write };

/// Whether a read or a write would return at once. It waits that long for it, or with -1 for ever.
bool await_ready(int fd, Ready ready, int milliseconds);

/// Reads what there is, and waits only if there is nothing. It returns as `read_fully` does.
std::ptrdiff_t read_some(int fd, void* data, std::size_t size);

/// If `fd` is a pipe, lets it hold more, so that the programs at its ends take turns less often.
void widen_pipe(int fd);

/// A file without a name, in the temporary folder, or in memory if that cannot be written.
Descriptor open_spool();

/// Reads a pipe to its end, and gives the last 4 KiB.
std::string end_of_output(const Descriptor& pipe);

/// The content of a file of at most `limit` bytes. Any failure is an Error with `fault`.
std::string read_file(const std::string& path, std::size_t limit, Fault fault);

} // namespace clfilter
