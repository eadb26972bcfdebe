#include "base/os/descriptor.hpp"

#include "base/os/limits.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace clfilter {
namespace {

/// Repeats `read(to, bytes done)` until `size` bytes or the end.
template <typename Read>
std::ptrdiff_t fill(void* data, std::size_t size, Read read) {
    std::size_t done = 0;
    while (done < size) {
        const ssize_t count = read(static_cast<char*>(data) + done, done);
        if (count == 0)
            break;
        if (count > 0)
            done += static_cast<std::size_t>(count);
        else if (errno != EINTR)
            return -1;
    }
    return static_cast<std::ptrdiff_t>(done);
}

} // namespace

Descriptor::~Descriptor() {
    if (fd_ >= 0)
        ::close(fd_);
}

std::string system_cause(int number) {
    const std::string cause = std::generic_category().message(number);
    return number == EMFILE ? cause + "; raise " + limit_on_open_files() : cause;
}

std::ptrdiff_t read_fully(int fd, void* data, std::size_t size) {
    return fill(data, size,
                [&](char* to, std::size_t done) { return ::read(fd, to, size - done); });
}

bool write_fully(int fd, const void* data, std::size_t size) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = ::write(fd, static_cast<const char*>(data) + done, size - done);
        if (count >= 0) {
            done += static_cast<std::size_t>(count);
        } else if (errno == EAGAIN) { // Whoever shares the descriptor has made it non-blocking.
            pollfd room{.fd = fd, .events = POLLOUT};
            ::poll(&room, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

std::ptrdiff_t read_fully_at(int fd, std::uint64_t offset, void* data, std::size_t size) {
    return fill(data, size, [&](char* to, std::size_t done) {
        return ::pread(fd, to, size - done, static_cast<off_t>(offset + done));
    });
}

bool write_fully_at(int fd, std::uint64_t offset, const void* data, std::size_t size) {
    return ::lseek(fd, static_cast<off_t>(offset), SEEK_SET) >= 0 && write_fully(fd, data, size);
}

Descriptor open_for_reading(const std::string& path) {
    return Descriptor(path == standard_stream ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                              : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

bool has_name(int fd, const std::string& name) {
    struct stat by_fd {};
    struct stat by_name {};
    return ::fstat(fd, &by_fd) == 0 && ::lstat(name.c_str(), &by_name) == 0 &&
           by_fd.st_dev == by_name.st_dev && by_fd.st_ino == by_name.st_ino;
}

void widen_pipe(int fd) {
    ::fcntl(fd, F_SETPIPE_SZ, static_cast<int>(mebibyte));
}

Descriptor open_spool() {
    std::error_code none;
    std::string name = std::filesystem::temp_directory_path(none) / "clfilter-XXXXXX";
    Descriptor file(none ? -1 : ::mkostemp(name.data(), O_CLOEXEC));
    if (!file)
        return Descriptor(::memfd_create("clfilter", MFD_CLOEXEC));
    ::unlink(name.c_str());
    return file;
}

std::string read_file(const std::string& path, std::size_t limit, Fault fault) {
    const auto failure = [&](const std::string& cause) {
        return Error(fault, About{printable(path)}, "cannot read: {}", cause);
    };
    const Descriptor file = open_for_reading(path);
    if (!file)
        throw failure(system_cause());
    constexpr std::size_t step = 64 * kibibyte;
    std::string content;
    for (;;) {
        const std::size_t size = content.size();
        content.resize(size + step);
        const std::ptrdiff_t count = read_fully(file.get(), &content[size], step);
        if (count < 0)
            throw failure(system_cause());
        content.resize(size + static_cast<std::size_t>(count));
        if (content.size() > limit)
            throw failure(fmt::format("it is larger than the limit of {} MiB", limit / mebibyte));
        if (content.size() < size + step)
            return content;
    }
}

} // namespace clfilter
