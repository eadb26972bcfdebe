#include "source/build_log.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "source/hints.hpp"

#include <algorithm>
#include <limits>
#include <set>

namespace clfilter {
namespace {

constexpr auto npos = std::string_view::npos;

struct Place {
    std::string_view name;
    Position position;
};

/// Reads "NAME:LINE:COLUMN".
std::optional<Place> parse_place(std::string_view text) {
    Place place;
    for (int* number : {&place.position.column, &place.position.line}) {
        const std::size_t colon = text.rfind(':');
        const auto value = colon == npos ? -1 : parse_integer(text.substr(colon + 1)).value_or(-1);
        if (value < 0 || value > std::numeric_limits<int>::max())
            return std::nullopt;
        *number = static_cast<int>(value);
        text = text.substr(0, colon);
    }
    place.name = text;
    return place;
}

struct RawEntry {
    Severity severity;
    std::optional<Place> place;
    std::string_view message;
};

/// PoCL: "error: NAME:7:38: message", with " <Spelling=NAME:1:9>" after the place inside a macro.
RawEntry parse_after_label(Severity severity, std::string_view rest) {
    const std::size_t end = rest.find(": ");
    const auto place = parse_place(rest.substr(0, std::min(end, rest.find(" <Spelling="))));
    return {severity, place, place && end != npos ? rest.substr(end + 2) : rest};
}

std::optional<RawEntry> parse_line(std::string_view line) {
    for (const std::string_view label : {"fatal error: ", "error: ", "warning: "}) {
        const Severity severity = label[0] == 'w' ? Severity::warning : Severity::error;
        if (line.starts_with(label))
            return parse_after_label(severity, line.substr(label.size()));
        // Clang's own form, which NVIDIA and others keep: "NAME:2:38: error: message".
        const std::size_t end = line.find(": ");
        if (end != npos && line.substr(end + 2).starts_with(label))
            if (const auto place = parse_place(line.substr(0, end)))
                return RawEntry{severity, place, line.substr(end + 2 + label.size())};
    }
    return std::nullopt;
}

/// PoCL renames built-in functions with a macro, and its messages show the new names.
std::string without_driver_names(std::string message) {
    constexpr std::string_view renamed = "'_cl_";
    for (std::size_t at = 0; (at = message.find(renamed, at)) != npos;)
        message.replace(at, renamed.size(), "'");
    return message;
}

LogEntry locate(const RawEntry& raw, const ProgramText& program) {
    LogEntry entry{
        .diagnostic = {raw.severity, {}, without_driver_names(program.restore(raw.message))}};
    if (!raw.place || raw.place->name.ends_with(".h")) // The driver's own headers.
        return entry;
    Position position = raw.place->position;
    entry.file = program.file_named(raw.place->name);
    if (!entry.file) {
        if (position.line < 1 || position.line > std::ssize(program.origins))
            return entry;
        const ProgramText::Origin origin = program.origins[position.line - 1];
        entry.file = origin.file;
        position.line = origin.line;
    }
    entry.diagnostic.position = program.files[*entry.file].original_position(position);
    return entry;
}

} // namespace

std::string gist_of(std::string_view message) {
    const auto lines = split(message, '\n');
    const auto error = std::ranges::find_if(
        lines, [](std::string_view line) { return contains(line, "error: "); });
    return std::string(error == lines.end() ? lines[0] : *error);
}

std::vector<LogEntry> parse_build_log(std::string_view log, const ProgramText& program) {
    std::vector<LogEntry> entries;
    for (const std::string_view line : split(log, '\n'))
        if (const auto raw = parse_line(line.substr(0, line.find('\r'))))
            entries.push_back(locate(*raw, program));
    // Includes come before the file that needs them, as their errors tend to cause its errors.
    const auto order = [](const LogEntry& entry) {
        const Position position = entry.diagnostic.position;
        return std::tuple(!entry.file, entry.file == 0, entry.file, position.line, position.column);
    };
    std::ranges::stable_sort(entries, {}, order);
    // PoCL preprocesses twice, and so repeats some warnings.
    const auto same = [&](const LogEntry& a, const LogEntry& b) {
        return order(a) == order(b) && a.diagnostic.message == b.diagnostic.message;
    };
    entries.erase(std::unique(entries.begin(), entries.end(), same), entries.end());
    return entries;
}

std::string render_build_log(const std::vector<LogEntry>& entries, const ProgramText& program) {
    std::string text;
    std::set<std::string> hinted;
    for (const auto& [file, diagnostic] : entries) {
        if (file)
            text += program.files[*file].render(diagnostic);
        else
            text += printable(program.files[0].path) +
                    (diagnostic.severity == Severity::error ? ": error: " : ": warning: ") +
                    printable(diagnostic.message) + "\n";
        const std::string hint =
            hint_for(diagnostic.message,
                     file ? program.files[*file].lines.at(diagnostic.position.line - 1).code : "");
        if (diagnostic.severity == Severity::error && hinted.insert(hint).second)
            text += hint;
    }
    return text;
}

} // namespace clfilter
