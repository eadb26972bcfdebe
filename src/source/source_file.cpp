#include "source/source_file.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "source/characters.hpp"

#include <algorithm>
#include <charconv>
#include <set>

namespace clfilter {
namespace {

constexpr std::size_t code_digits = 5; // Enough for every letter.

/// The part of `line` around `column`, and under it a caret, as a terminal will align them.
std::pair<std::string, std::string> excerpt(std::string_view line, int column) {
    constexpr int reach = 120;
    std::string shown;
    std::string caret;
    if (column > reach + 1) {
        shown = "...";
        caret = "   ";
    }
    for (int at = 1; !line.empty() && at <= column + reach; ++at) {
        const auto [code, size] = first_utf8(line);
        const std::string_view bytes = line.substr(0, std::max<std::size_t>(size, 1));
        line.remove_prefix(bytes.size());
        if (at < column - reach)
            continue;
        const std::string safe = printable_lines(bytes);
        shown += safe;
        if (at < column)
            caret.append(safe == bytes ? display_width(code) : safe.size(),
                         code == '\t' ? '\t' : ' ');
    }
    return {shown + (line.empty() ? "" : "..."), caret + "^"};
}

} // namespace

std::string Renaming::spell(char32_t letter) const {
    return fmt::format("{}{:0{}X}", prefix_, static_cast<unsigned>(letter), code_digits);
}

std::string Renaming::restore(std::string_view text) const {
    std::string result;
    for (std::size_t at = 0; (at = text.find(prefix_)) != std::string_view::npos;) {
        result += text.substr(0, at);
        text.remove_prefix(at);
        const std::string_view digits = text.substr(prefix_.size(), code_digits);
        unsigned code = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
        const bool spelled = is_unicode_letter(code) && text.starts_with(spell(code));
        append_utf8(result, spelled ? code : '_');
        text.remove_prefix(spelled ? prefix_.size() + code_digits : 1);
    }
    return result.append(text);
}

std::string SourceFile::ascii() const {
    std::string text;
    for (const SourceLine& line : lines)
        text.append(line.ascii).append(&line == &lines.back() ? "" : "\n");
    return text;
}

bool SourceFile::has_errors() const {
    return std::ranges::count(diagnostics, Severity::error, &Diagnostic::severity) > 0;
}

void SourceFile::require_no_errors() const {
    if (has_errors())
        throw Error(Fault::kernel, About{printable(path)}, "cannot be made pure ASCII\n{}",
                    render_diagnostics());
}

Position SourceFile::original_position(Position in_ascii) const {
    const int number = std::clamp(in_ascii.line, 1, static_cast<int>(lines.size()));
    const SourceLine& line = lines[number - 1];
    const int index = std::clamp(in_ascii.column - 1, 0, static_cast<int>(line.ascii.size()));
    if (line.origins.empty())
        return {number, index + 1};
    const bool past_end = index == static_cast<int>(line.origins.size());
    return {number, (past_end ? line.origins.back() + 1 : line.origins[index]) + 1};
}

std::string SourceFile::render(const Diagnostic& diagnostic) const {
    const auto [line, column] = diagnostic.position;
    const auto [shown, caret] = excerpt(lines.at(line - 1).original, column);
    return fmt::format("{}:{}:{}: {}: {}\n{}\n{}\n", printable(path), line, column,
                       diagnostic.severity == Severity::error ? "error" : "warning",
                       printable(diagnostic.message), shown, caret);
}

std::string SourceFile::render_diagnostics() const {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics)
        text += render(diagnostic);
    return text;
}

bool has_renamed(std::span<const SourceFile> files) {
    return std::ranges::any_of(files, &SourceFile::has_renamed);
}

int unused_rank(std::span<const SourceFile> files) {
    if (!has_renamed(files))
        return 0;
    std::set<int> used;
    for (const SourceFile& file : files) {
        for (const SourceLine& line : file.lines) {
            const std::string_view text = line.original;
            for (std::size_t at = 0; (at = text.find("_u", at)) != std::string_view::npos; ++at) {
                const std::size_t end = std::min(text.find_first_not_of('u', at + 1), text.size());
                const std::string_view name = text.substr(at, end - at + code_digits);
                const auto rank = static_cast<int>(end - at - 2);
                if (Renaming(rank).restore(name) != name)
                    used.insert(rank);
            }
        }
    }
    int rank = 0;
    while (used.contains(rank))
        ++rank;
    return rank;
}

} // namespace clfilter
