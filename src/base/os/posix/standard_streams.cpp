#include "base/os/standard_streams.hpp"

#include "base/os/machine.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdio>

namespace clfilter {
namespace {

std::array<std::recursive_mutex, 3> stream_mutexes;

} // namespace

MutedStream::MutedStream(int fd)
    : one_at_a_time_(stream_mutexes.at(fd)), fd_(fd), saved_(duplicate(fd)) {
    const Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    std::fflush(fd == STDOUT_FILENO ? stdout : stderr);
    if (saved_ && nowhere)
        ::dup2(nowhere.get(), fd);
}

MutedStream::~MutedStream() {
    std::fflush(fd_ == STDOUT_FILENO ? stdout : stderr);
    if (saved_)
        ::dup2(saved_.get(), fd_);
}

bool is_terminal(int fd) {
    return ::isatty(fd) != 0;
}

bool takes_escapes(int fd) {
    return is_terminal(fd) && environment_variable("TERM") != "dumb";
}

int terminal_columns(int fd) {
    winsize size{};
    return ::ioctl(fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void prepare_standard_streams() {
    for (const int fd : {standard_input, standard_output, standard_error})
        if (::fcntl(fd, F_GETFD) < 0)
            ::open("/dev/null", O_RDONLY);
}

} // namespace clfilter
