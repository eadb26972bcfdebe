#include "cli/console.hpp"

#include "base/os/machine.hpp"
#include "base/os/standard_streams.hpp"
#include "base/text.hpp"

#include <cerrno>
#include <tuple>

namespace clfilter {

Console::Console()
    : messages_(duplicate(standard_error)),
      coloured_(takes_escapes(standard_error) && environment_variable("NO_COLOR").empty()) {}

void Console::result(std::string_view text) {
    const std::lock_guard lock(mutex_);
    erase_status();
    if (!write_fully(standard_output, text.data(), text.size()) && errno != EPIPE)
        throw Error(Fault::file, "cannot write to standard output: {}", system_cause());
    put(last_line());
}

void Console::note(const std::string& text) {
    if (!quiet)
        message("clfilter: ", "\x1B[1m", text);
}

void Console::last_words(const std::string& text) const {
    if (await_ready(messages_.get(), Ready::to_write, 0))
        put(fmt::format("{}clfilter: {}\n", status_width() > 0 ? "\r\x1B[K" : "", printable(text)));
}

int Console::status_width() const {
    constexpr int usual = 80;
    if (quiet || !takes_escapes(messages_.get()))
        return 0;
    const int columns = terminal_columns(messages_.get());
    return columns > 0 ? columns : usual;
}

void Console::status(const std::string& text) {
    set(status_, text);
}

std::shared_ptr<void> Console::busy(const std::string& text) {
    const int width = status_width();
    if (width == 0)
        return nullptr;
    // A line that wraps could not be erased.
    set(business_, ("clfilter: " + text).substr(0, width - 1));
    return {this, [](Console* console) { console->set(console->business_, ""); }};
}

void Console::set(std::string& line, const std::string& text) {
    const std::lock_guard lock(mutex_);
    erase_status();
    line = printable(text);
    put(last_line());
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

std::shared_ptr<void> Console::hush(Chatter kind) {
    return kind == Chatter::compiler ? std::make_shared<MutedStream>(standard_error) : nullptr;
}

void Console::message(std::string_view label, std::string_view colour, std::string_view text) {
    const bool paint = coloured_ && !label.empty();
    const std::string line =
        fmt::format("{}{}{}{}{}", paint ? colour : "", label, paint ? "\x1B[0m" : "",
                    printable_lines(text), text.ends_with('\n') ? "" : "\n");
    const std::lock_guard lock(mutex_);
    erase_status();
    put(line + last_line());
}

void Console::put(std::string_view text) const {
    // There is nowhere left to report that this failed.
    std::ignore = write_fully(messages_.get(), text.data(), text.size());
}

void Console::erase_status() const {
    if (!last_line().empty())
        put("\r\x1B[K");
}

} // namespace clfilter
