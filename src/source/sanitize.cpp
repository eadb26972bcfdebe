#include "source/sanitize.hpp"

#include "base/utf8.hpp"
#include "source/characters.hpp"
#include "source/decode.hpp"
#include "source/directive.hpp"

#include <algorithm>
#include <utility>

namespace clfilter {
namespace {

/// Stands in for a character of a comment. A space could expose a backslash as the last on its
/// line, and a question mark could complete a trigraph.
constexpr char filler = '_';
constexpr std::size_t most_diagnostics = 20; // Of each severity.

bool is_blank(char32_t c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

bool is_plain(char32_t c) {
    return (c >= 0x20 && c < 0x7F) || is_blank(c);
}

std::string describe(const SourceChar& c) {
    if (c.code == replacement_character && !is_utf8(c.bytes()))
        return fmt::format("byte 0x{:02X}", static_cast<unsigned char>(c.bytes()[0]));
    std::string name = fmt::format("U+{:04X}", static_cast<unsigned>(c.code));
    if (c.code > 0xA0 && !is_unicode_space(c.code)) {
        name += " '";
        append_utf8(name, c.code);
        name += "'";
    }
    return name;
}

/// Follows the compiler's lexer just far enough to know comments and literals from code, and
/// rewrites each character by the rule of the place where it stands.
class Sanitizer {
public:
    Sanitizer(SourceFile& file, const Renaming& renaming) : file_(file), renaming_(renaming) {}

    void add(const DecodedLine& decoded) {
        chars_ = decoded.chars;
        line_ = &file_.lines.emplace_back();
        for (const SourceChar& c : chars_)
            append_utf8(line_->original, c.code);

        const std::size_t splice = splice_start();
        find_last_plain_closers(splice);
        bool doubt_matters = false;
        for (at_ = 0; at_ < splice; ++at_) {
            doubt_matters |= chars_[at_].code >= 0x80 && !in_comment();
            step();
        }
        const bool last_byte_5c =
            !chars_.empty() && (splice < chars_.size() || chars_.back().bytes().ends_with('\\'));
        if (!decoded.doubtful_as.empty() &&
            (doubt_matters || (state_ == State::line_comment && last_byte_5c)))
            warn_of_doubt(decoded.doubtful_as, doubt_matters, splice);
        finish_line();
    }

    /// A comment that is left open in a header would swallow the code after its include.
    void finish() {
        if (state_ == State::block_comment)
            file_.diagnostics.push_back(
                {Severity::error, comment_start_, "this comment is never closed"});
    }

private:
    enum class State { code, line_comment, block_comment, literal, header_name };

    [[nodiscard]] bool in_code() const { return state_ == State::code; }
    [[nodiscard]] bool in_comment() const {
        return state_ == State::line_comment || state_ == State::block_comment;
    }
    [[nodiscard]] char32_t code_at(std::size_t at) const {
        return at < chars_.size() ? chars_[at].code : 0;
    }
    [[nodiscard]] bool trigraph_at(std::size_t at, char last) const {
        return code_at(at) == '?' && code_at(at + 1) == '?' &&
               code_at(at + 2) == static_cast<char32_t>(last);
    }

    /// Where a backslash with only blanks after it begins, or else the length of the line.
    [[nodiscard]] std::size_t splice_start() const {
        std::size_t end = chars_.size();
        while (end > 0 && is_blank(code_at(end - 1)))
            --end;
        if (end >= 1 && code_at(end - 1) == '\\')
            return end - 1;
        return end >= 3 && trigraph_at(end - 3, '/') ? end - 3 : chars_.size();
    }

    void step() {
        const SourceChar& c = chars_[at_];
        if (in_code())
            step_code(c);
        else if (in_comment())
            step_comment(c);
        else
            step_literal(c);
    }

    void step_comment(const SourceChar& c) {
        // A comment that was opened with look-alikes is closed with them too.
        const char plain = is_plain(c.code)  ? static_cast<char>(c.code)
                           : loosely_opened_ ? look_alike(c.code).value_or(filler)
                                             : filler;
        const char ascii = plain == '\\' && c.code != '\\' ? filler : plain;
        if (state_ == State::block_comment && previous_ == '*' && ascii == '/') {
            state_ = State::code;
            emit(ascii, ' ');
            previous_ = ' ';
            return;
        }
        emit(ascii, ' ');
        previous_ = ascii;
    }

    void step_literal(const SourceChar& c) {
        const bool escaped = std::exchange(escaped_, false);
        if (!escaped && closes_literal(c.code)) {
            if (!is_plain(c.code))
                warn_of_look_alike(c, closer_);
            emit(closer_);
            state_ = State::code;
            previous_ = closer_;
        } else if (is_plain(c.code)) {
            const bool backslash = c.code == '\\' || (at_ >= 2 && trigraph_at(at_ - 2, '/'));
            escaped_ = trigraph_at(at_, '/') || (at_ >= 1 && trigraph_at(at_ - 1, '/'))
                           ? escaped
                           : backslash && !escaped && state_ == State::literal;
            emit(static_cast<char>(c.code));
        } else {
            emit_escapes(c, escaped);
        }
    }

    [[nodiscard]] bool closes_literal(char32_t code) const {
        if (is_plain(code))
            return code == static_cast<char32_t>(closer_) &&
                   !(at_ >= 2 && trigraph_at(at_ - 2, '\''));
        return look_alike(code) == closer_ &&
               (loosely_opened_ || at_ > last_plain_closers_[closer_ == '"' ? 0 : 1]);
    }

    void emit_escapes(const SourceChar& c, bool after_backslash) {
        if (closer_ == '\'' && c.size > 1 && !is_prose())
            report(Severity::error,
                   describe(c) + " does not fit in a character constant; use a string");
        std::string bytes(c.bytes());
        if (state_ == State::header_name) { // File names are UTF-8, whatever the source is in.
            bytes.clear();
            append_utf8(bytes, c.code);
        }
        // Octal, because a hexadecimal escape would take in the digits after it.
        std::string escapes;
        for (const char byte : bytes)
            escapes += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
        emit(std::string_view(escapes).substr(after_backslash ? 1 : 0));
    }

    void step_code(const SourceChar& c) {
        const bool continues_name = std::exchange(in_renamed_, false);
        if (is_plain(c.code))
            return lex(static_cast<char>(c.code), false);
        const std::optional<char> similar = look_alike(c.code);
        if (is_unicode_space(c.code)) {
            if (is_invisible_space(c.code) && splits_token())
                report(Severity::warning, "invisible " + describe(c) + " is read as a space");
            lex(' ', false);
        } else if (is_prose()) {
            lex(filler, false);
        } else if (is_unicode_letter(c.code) && (!similar || continues_name)) {
            // The long-vowel mark of katakana is a letter inside a word, and a dash elsewhere.
            emit(renaming_.spell(c.code));
            previous_ = filler;
            in_renamed_ = file_.has_renamed = true;
        } else if (similar) {
            warn_of_look_alike(c, *similar);
            lex(*similar, true);
        } else {
            report(Severity::error, describe(c) + " cannot stand in code; write it in ASCII");
            lex(filler, false);
        }
    }

    /// Takes one ASCII character of code.
    void lex(char c, bool replaced) {
        if (previous_ == '/' && (c == '/' || c == '*')) {
            state_ = c == '/' ? State::line_comment : State::block_comment;
            loosely_opened_ = replaced;
            comment_start_ = {static_cast<int>(file_.lines.size()),
                              std::max(static_cast<int>(at_), 1)};
            blank_last_code();
            emit(c, ' ');
            previous_ = ' ';
            return;
        }
        const bool quote = c == '"' || (c == '\'' && !(at_ >= 2 && trigraph_at(at_ - 2, '\'')));
        if (quote || (c == '<' && expects_header_name())) {
            state_ = c != '\'' && expects_header_name() ? State::header_name : State::literal;
            closer_ = c == '<' ? '>' : c;
            loosely_opened_ = replaced;
        }
        emit(c);
        previous_ = c;
    }

    void find_last_plain_closers(std::size_t splice) {
        last_plain_closers_.fill(splice < chars_.size() ? chars_.size() : 0);
        for (std::size_t at = 0; at < chars_.size() && splice == chars_.size(); ++at)
            if (code_at(at) == '"' || code_at(at) == '\'')
                last_plain_closers_[code_at(at) == '"' ? 0 : 1] = at;
    }

    [[nodiscard]] bool splits_token() const {
        const char32_t next = code_at(at_ + 1);
        return at_ > 0 && !is_blank(static_cast<char32_t>(previous_)) && next != 0 &&
               !is_blank(next) && !is_unicode_space(next);
    }

    [[nodiscard]] bool expects_header_name() const {
        if (!is_directive_)
            return false;
        const Directive directive = parse_directive(start_);
        return directive.name == "include" && directive.argument.empty();
    }

    /// Text that the compiler does not read as code: a message, a region's title, an `#if 0` block.
    [[nodiscard]] bool is_prose() const {
        if (dead_depth_ > 0)
            return !(dead_depth_ == 1 && is_directive_ && parse_directive(start_).name == "elif");
        if (!is_directive_)
            return false;
        const Directive directive = parse_directive(start_);
        const std::string word = directive.first_word();
        return directive.name == "error" || directive.name == "warning" ||
               (directive.name == "pragma" && (word == "mark" || word.ends_with("region")));
    }

    void emit(char c) { emit(c, c); }
    void emit(std::string_view text) {
        for (const char c : text)
            emit(c);
    }
    void emit(char ascii, char code) {
        line_->ascii += ascii;
        line_->code += code;
        line_->origins.push_back(static_cast<int>(at_));
        // The start of a logical line, with its blanks squeezed, tells what kind of line it is.
        constexpr std::size_t enough = 40;
        const bool blank = is_blank(static_cast<char32_t>(code));
        if (start_.empty() && !blank)
            is_directive_ = code == '#' || code == '%' || code == '?';
        if (start_.size() < enough && !(blank && (start_.empty() || start_.back() == ' ')))
            start_ += blank ? ' ' : code;
    }

    /// Takes back the slash that turned out to open a comment. It may be before a continuation.
    void blank_last_code() {
        auto line = file_.lines.rbegin();
        while (line->code.empty())
            ++line;
        line->code.back() = ' ';
        if (start_.ends_with('/'))
            start_.pop_back();
    }

    void finish_line() {
        // In code a look-alike, or a Unicode space after a backslash, may have made a continuation.
        const std::size_t last = line_->code.find_last_not_of(" \t\f\v");
        const bool made = in_code() && at_ == chars_.size() && last != std::string::npos &&
                          line_->code[last] == '\\' &&
                          line_->ascii.find_last_not_of(" \t\f\v") == last;
        if (made)
            line_->code.resize(last);
        const bool spliced = made || at_ < chars_.size();
        for (; at_ < chars_.size(); ++at_) {
            line_->ascii += static_cast<char>(code_at(at_));
            line_->origins.push_back(static_cast<int>(at_));
        }
        if (line_->origins.size() == chars_.size())
            line_->origins = {};
        line_->continues = spliced || state_ == State::block_comment;
        if (spliced)
            return;
        previous_ = ' ';
        escaped_ = in_renamed_ = false;
        if (state_ == State::block_comment)
            return;
        state_ = State::code;
        dead_depth_ = dead_depth_after(parse_directive(start_), dead_depth_);
        start_.clear();
        is_directive_ = false;
    }

    void warn_of_look_alike(const SourceChar& c, char ascii) {
        report(Severity::warning, fmt::format("{} is read as '{}'", describe(c), ascii));
    }

    void warn_of_doubt(std::string_view encoding, bool in_code, std::size_t splice) {
        const char* outcome = in_code                  ? "this line is as shown"
                              : splice < chars_.size() ? "this comment goes on in the next line"
                                                       : "this comment ends with its line";
        report(Severity::warning,
               fmt::format(
                   "the encoding is unclear: read as {}, {}; save the file as UTF-8 to be sure",
                   encoding, outcome));
    }

    void report(Severity severity, std::string message) {
        if (reported_[static_cast<int>(severity)]++ >= most_diagnostics)
            return;
        const auto column = static_cast<int>(std::min(at_ + 1, chars_.size()));
        file_.diagnostics.push_back(
            {severity, {static_cast<int>(file_.lines.size()), column}, std::move(message)});
    }

    SourceFile& file_;
    const Renaming& renaming_;
    std::array<std::size_t, 2> reported_{};

    std::span<const SourceChar> chars_;
    std::size_t at_ = 0;
    SourceLine* line_ = nullptr;

    State state_ = State::code;
    char previous_ = ' ';
    char closer_ = '"';
    /// The line's last double and single quote. Past it, a look-alike may close a literal.
    std::array<std::size_t, 2> last_plain_closers_{};
    Position comment_start_;
    bool escaped_ = false;
    bool loosely_opened_ = false; ///< The comment or literal began with a look-alike.
    bool in_renamed_ = false;

    std::string start_;
    bool is_directive_ = false;
    int dead_depth_ = 0;
};

} // namespace

SourceFile sanitize(const std::string& path, std::string_view bytes, const std::string& encoding,
                    const Renaming& renaming) {
    SourceFile file{.path = path};
    Sanitizer sanitizer(file, renaming);
    for (const DecodedLine& line : decode_source(path, bytes, encoding))
        sanitizer.add(line);
    sanitizer.finish();
    return file;
}

SourceFile sanitize(const std::string& path, std::string_view bytes, const std::string& encoding) {
    SourceFile file = sanitize(path, bytes, encoding, Renaming());
    if (const int rank = unused_rank({&file, 1}); rank > 0)
        file = sanitize(path, bytes, encoding, Renaming(rank));
    return file;
}

} // namespace clfilter
