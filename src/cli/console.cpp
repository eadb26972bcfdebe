#include "cli/console.hpp"

#include "base/text.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <tuple>

namespace clfilter {
namespace {

bool wants_colour() {
    const char* no_colour = std::getenv("NO_COLOR");
    const char* terminal = std::getenv("TERM");
    return ::isatty(STDERR_FILENO) != 0 && !(no_colour && *no_colour) &&
           !(terminal && std::string_view(terminal) == "dumb");
}

/// If a standard descriptor is closed, the next file to be opened would take its place, and its
/// output. Read-only, /dev/null holds the place and still fails a write.
Descriptor duplicate_stderr() {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd)
        if (::fcntl(fd, F_GETFD) < 0)
            ::open("/dev/null", O_RDONLY);
    return Descriptor(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
}

} // namespace

Console::Console() : messages_(duplicate_stderr()), coloured_(wants_colour()) {}

void Console::result(std::string_view text) {
    const std::lock_guard lock(mutex_);
    if (!write_fully(STDOUT_FILENO, text.data(), text.size()) && errno != EPIPE)
        throw Error(Fault::file, "cannot write to standard output: {}", system_cause());
}

void Console::error(const std::string& text) {
    message("clfilter: error: ", "\x1B[1;31m", text);
}

void Console::warning(const std::string& text) {
    {
        const std::lock_guard lock(mutex_);
        if (quiet || !warned_.insert(text).second)
            return;
    }
    message("clfilter: warning: ", "\x1B[1;33m", text);
}

void Console::diagnostic(const std::string& text) {
    if (!quiet && !text.empty())
        message("", "", text);
}

void Console::detail(const std::string& text) {
    if (verbose)
        message("clfilter: ", "\x1B[2m", text);
}

void Console::message(std::string_view label, std::string_view colour, std::string_view text) {
    const bool paint = coloured_ && !label.empty();
    const std::string line =
        fmt::format("{}{}{}{}{}", paint ? colour : "", label, paint ? "\x1B[0m" : "",
                    printable_lines(text), text.ends_with('\n') ? "" : "\n");
    const std::lock_guard lock(mutex_);
    // There is nowhere left to report that this failed.
    std::ignore = write_fully(messages_.get(), line.data(), line.size());
}

} // namespace clfilter
