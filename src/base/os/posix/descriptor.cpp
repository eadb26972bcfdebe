#include "base/os/descriptor.hpp"

#include "base/os/filesystem.hpp"
#include "base/os/limits.hpp"
#include "base/sizes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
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
            await_ready(fd, Ready::to_write, -1);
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
    return path == standard_stream ? duplicate(standard_input)
                                   : Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

Descriptor open_without_waiting(const std::string& path) {
    if (path != standard_stream)
        // That fails for a file on which a file server holds a lease.
        if (Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
            file || errno != EWOULDBLOCK)
            return file;
    return open_for_reading(path);
}

Descriptor duplicate(int fd) {
    return Descriptor(::fcntl(fd, F_DUPFD_CLOEXEC, 0));
}

Descriptor create_program_file(const std::string& path) {
    return Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700));
}

Descriptor create_unique_file(std::string& pattern) {
    return Descriptor(::mkostemp(pattern.data(), O_CLOEXEC));
}

bool is_at_start(int fd) {
    return ::lseek(fd, 0, SEEK_CUR) == 0;
}

bool await_ready(int fd, Ready ready, int milliseconds) {
    pollfd wish{fd, static_cast<short>(ready == Ready::to_read ? POLLIN : POLLOUT), 0};
    return ::poll(&wish, 1, milliseconds) > 0;
}

std::ptrdiff_t read_some(int fd, void* data, std::size_t size) {
    return ::read(fd, data, size);
}

void widen_pipe(int fd) {
    ::fcntl(fd, F_SETPIPE_SZ, static_cast<int>(mebibyte));
}

Descriptor open_spool() {
    std::error_code none;
    std::string name = fs::temp_directory_path(none) / "clfilter-XXXXXX";
    Descriptor file = none ? Descriptor() : create_unique_file(name);
    if (!file)
        return Descriptor(::memfd_create("clfilter", MFD_CLOEXEC));
    ::unlink(name.c_str());
    return file;
}

} // namespace clfilter
