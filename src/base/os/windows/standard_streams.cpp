#include "base/os/standard_streams.hpp"

#include "base/os/windows/api.hpp"
#include "base/os/windows/driver_output.hpp"
#include "base/sizes.hpp"

#include <array>

namespace clfilter {
namespace {

using windows::handle_of;

std::array<std::recursive_mutex, 3> stream_mutexes;
int driver_output = -1;
int mutings = 0; ///< Of standard output, under its mutex.

DWORD console_mode(int fd) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(fd), &mode) ? mode : 0;
}

void take_driver_output() {
    for (std::string block; driver_output >= 0;) {
        block.resize(4 * kibibyte);
        const std::ptrdiff_t count = read_fully(driver_output, block.data(), block.size());
        if (count <= 0)
            return;
        if (mutings == 0)
            std::ignore = write_fully(standard_output, block.data(), count);
    }
}

} // namespace

void windows::divert_driver_output(int file, int real) {
    driver_output = file;
    keep_standard_output_apart(handle_of(real));
}

void windows::pass_on_driver_output() {
    if (const std::unique_lock lock(stream_mutexes[standard_output], std::try_to_lock); lock)
        take_driver_output();
}

MutedStream::MutedStream(int fd) : one_at_a_time_(stream_mutexes.at(fd)), fd_(fd) {
    if (fd_ == standard_output) {
        take_driver_output();
        ++mutings;
    }
}

MutedStream::~MutedStream() {
    if (fd_ == standard_output) {
        take_driver_output();
        --mutings;
    }
}

bool is_terminal(int fd) {
    return console_mode(fd) != 0;
}

bool takes_escapes(int fd) {
    return (console_mode(fd) & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

int terminal_columns(int fd) {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    return GetConsoleScreenBufferInfo(handle_of(fd), &screen)
               ? screen.srWindow.Right - screen.srWindow.Left + 1
               : 0;
}

void prepare_standard_streams() {
    for (const int fd : {standard_output, standard_error})
        if (const DWORD mode = console_mode(fd); mode != 0)
            SetConsoleMode(handle_of(fd), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

} // namespace clfilter
