#include "layer/sources.hpp"

#include "base/error.hpp"
#include "base/os/machine.hpp"
#include "layer/link.hpp"
#include "source/decode.hpp"
#include "source/sanitize.hpp"

#include <algorithm>
#include <atomic>

namespace clfilter::layer {
namespace {

bool is_beyond_ascii(char c) {
    return static_cast<unsigned char>(c) > 127;
}

/// Up to the NUL, which a text with a stated length need not have.
std::string whole_string(const char* start, std::size_t length) {
    std::string text(start, length);
    std::size_t end = text.find('\0');
    while (end == std::string::npos && text.size() < largest_source) {
        const std::string more = peek_memory(start + text.size(), 4 * kibibyte);
        if (more.empty())
            break;
        text += more;
        end = text.find('\0', text.size() - more.size());
    }
    return text.substr(0, end);
}

/// Whether `length` is what a language that counts characters, or UTF-16's units, gives for `text`.
bool counts_characters(const std::string& text, std::size_t length) {
    std::size_t characters = std::ranges::count(text, '\n') + std::ranges::count(text, '\r');
    std::size_t pairs = 0;
    try {
        for (const DecodedLine& line : decode_source("", text, "")) {
            characters += line.chars.size();
            pairs += std::ranges::count_if(line.chars,
                                           [](const SourceChar& c) { return c.code > 0xFFFF; });
        }
    } catch (const Error&) {
        return false;
    }
    const std::size_t mark = text.starts_with("\xEF\xBB\xBF") ? 1 : 0;
    return length == characters + mark || length == characters + pairs + mark;
}

std::size_t line_of(std::string_view text, std::size_t at) {
    return 1 + std::ranges::count(text.substr(0, at), '\n');
}

std::size_t first_line_beyond_ascii(std::string_view text) {
    return line_of(text, std::ranges::find_if(text, is_beyond_ascii) - text.begin());
}

void report_cut(const std::string& name, const std::string& whole, std::size_t length) {
    const std::string_view lost = std::string_view(whole).substr(length);
    tell(Notice{
        .severity = trim(lost).empty() ? Severity::warning : Severity::error,
        .kind = "cut-source",
        .message = fmt::format(
            "{} is cut short in line {}: its length is given as {}, which counts characters, but "
            "it "
            "has {} bytes, since line {} is not ASCII. The compiler never sees the last {}\n"
            "hint: give clCreateProgramWithSource the length in bytes, or NULL for the lengths",
            name, line_of(whole, length), length, whole.size(), first_line_beyond_ascii(whole),
            counted(lost.size(), "byte"))});
}

} // namespace

Source::Source(cl_uint count, const char* const* strings, const std::size_t* lengths) {
    static std::atomic<int> made = 0;
    name_ = fmt::format("source-{}", ++made);
    bool is_explained = false;
    for (cl_uint i = 0; i < count; ++i) {
        const std::size_t length =
            lengths && lengths[i] != 0 ? lengths[i] : std::strlen(strings[i]);
        const std::string whole = whole_string(strings[i], length);
        given_ += whole.substr(0, length);
        whole_ += whole;
        if (length < whole.size() &&
            std::ranges::any_of(whole.substr(0, length), is_beyond_ascii) &&
            counts_characters(whole, length)) {
            report_cut(name_, whole, length);
            is_explained = true;
        }
    }
    if (is_explained || whole_ == given_)
        whole_.clear();
    if (!is_explained && std::ranges::any_of(given_, is_beyond_ascii))
        sanitize_given();
}

void Source::sanitize_given() {
    std::string message = fmt::format(
        "{} is not ASCII, first in line {}, which makes some drivers fail with an error "
        "that seems unrelated. ",
        name_, first_line_beyond_ascii(given_));
    try {
        const SourceFile file = sanitize(name_, given_);
        if (!file.has_errors() && !file.has_renamed)
            ascii_ = file.ascii();
        message +=
            ascii_.empty() ? "It cannot be mended for the driver" : "The driver gets it sanitized";
        if (file.has_renamed)
            message += ", since it has such names";
        if (!file.diagnostics.empty())
            message += ". These would break the build, or change it:\n" + file.render_diagnostics();
    } catch (const Error& error) {
        message += error.what();
    }
    tell(Notice{.severity = Severity::warning,
                .kind = "not-ascii",
                .message = std::string(trim(message)) +
                           "\nhint: 'clfilter sanitize' prints a source in pure ASCII",
                .key = given_});
}

} // namespace clfilter::layer
