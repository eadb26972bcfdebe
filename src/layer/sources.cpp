#include "layer/sources.hpp"

#include "base/error.hpp"
#include "base/os/descriptor.hpp"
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

/// In Shift-JIS, GBK and Big5 a character may end in the byte of a backslash.
void report_lost_lines(const SourceFile& file, std::string_view bytes) {
    const auto lines = split(bytes, '\n');
    for (std::size_t i = 0; lines.size() == file.lines.size() && i + 1 < lines.size(); ++i)
        if (trim(lines[i]).ends_with('\\') && !trim(file.lines[i].original).ends_with('\\') &&
            !file.lines[i].continues && !trim(file.lines[i + 1].code).empty())
            tell(Notice{
                .kind = "lost-line",
                .message = fmt::format(
                    "a driver never sees line {} of {}: the comment before it ends in a character "
                    "whose last byte is a backslash, which joins the two\n    {}\nhint: save the "
                    "file as UTF-8, or end that comment with a full stop",
                    i + 2, printable(file.path), printable(trim(file.lines[i + 1].original)))});
}

/// Gives the source in ASCII if the driver `may_get` that and it can be had, and otherwise nothing.
std::string report_encoding(const std::string& name, const std::string& bytes, bool may_get) {
    std::string message = fmt::format(
        "{} is not ASCII, first in line {}, which makes some drivers fail with an error "
        "that seems unrelated. ",
        printable(name), first_line_beyond_ascii(bytes));
    std::string ascii;
    try {
        if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
            throw Error(
                Fault::kernel,
                "It is in UTF-16, of which a driver reads only the bytes before the first zero");
        const SourceFile file = sanitize(name, bytes);
        report_lost_lines(file, bytes);
        if (may_get && !file.has_errors() && !file.has_renamed)
            ascii = file.ascii();
        message += !may_get        ? "The driver reads it as it is"
                   : ascii.empty() ? "It cannot be mended for the driver"
                                   : "The driver gets it sanitized";
        if (may_get && file.has_renamed)
            message += ", since it has such names, or no zero byte at its end";
        if (!file.diagnostics.empty())
            message += ". These would break the build, or change it:\n" + file.render_diagnostics();
    } catch (const Error& error) {
        message += error.what();
    }
    tell(Notice{.severity = Severity::warning,
                .kind = "not-ascii",
                .message = std::string(trim(message)) +
                           "\nhint: 'clfilter sanitize' prints a source in pure ASCII",
                .key = bytes});
    return ascii;
}

} // namespace

void check_include(const std::string& path) {
    if (const std::string bytes = read_file(path, largest_source, Fault::file);
        std::ranges::any_of(bytes, is_beyond_ascii))
        report_encoding(path, bytes, false);
}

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
        ascii_ = report_encoding(name_, given_, true);
}

std::string Source::hint_on_end(std::string_view wanted) const {
    std::ptrdiff_t open_braces = 0;
    try {
        for (const SourceLine& line : sanitize(name_, given_).lines)
            open_braces += std::ranges::count(line.code, '{') - std::ranges::count(line.code, '}');
    } catch (const Error&) {
        return "";
    }
    const std::string_view text = trim(given_);
    if (text.empty() || (wanted.empty() && open_braces <= 0))
        return "";
    const std::string_view last = text.substr(text.rfind('\n') + 1);
    const std::string_view comment = last.substr(std::min(last.find("//"), last.size()));
    const std::size_t number = line_of(given_, last.data() - given_.data());
    if (contains(comment, "}") && contains(comment, wanted))
        return fmt::format("hint: the // comment in line {} swallows all the code after it. End "
                           "each line of the source with \\n",
                           number);
    if (!given_.ends_with('\n') && !last.ends_with('}') &&
        (open_braces > 0 || !contains(text, "}")))
        return fmt::format("hint: the source ends in the middle of line {}, after {}. See whether "
                           "the host reads all of its file",
                           number, counted(given_.size(), "byte"));
    return "";
}

} // namespace clfilter::layer
