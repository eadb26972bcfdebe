#include "base/descriptor.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace clfilter {

Descriptor::~Descriptor() {
    if (fd_ >= 0)
        ::close(fd_);
}

std::string system_cause() {
    return std::generic_category().message(errno);
}

std::ptrdiff_t read_fully(int fd, void* data, std::size_t size) {
    std::size_t done = 0;
    while (done < size) {
        const ssize_t count = ::read(fd, static_cast<char*>(data) + done, size - done);
        if (count == 0)
            break;
        if (count > 0)
            done += static_cast<std::size_t>(count);
        else if (errno != EINTR)
            return -1;
    }
    return static_cast<std::ptrdiff_t>(done);
}

bool write_fully(int fd, const void* data, std::size_t size) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = ::write(fd, static_cast<const char*>(data) + done, size - done);
        if (count >= 0)
            done += static_cast<std::size_t>(count);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

std::string read_file(const std::string& path, std::size_t limit, Fault fault) {
    const auto failure = [&](const std::string& cause) {
        return Error(fault, "{}: cannot read: {}", printable(path), cause);
    };
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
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
