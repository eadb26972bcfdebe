#include "batch/journal_records.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clfilter {

std::string JournalRecords::line(Mark mark, std::string_view file, std::string_view value) {
    return fmt::format("{} {} {}\n", static_cast<char>(mark), file, value);
}

std::size_t JournalRecords::take(std::string_view text) {
    constexpr std::size_t digest_size = 32;
    const std::size_t whole = text.rfind('\n') + 1;
    for (const std::string_view record : split(text.substr(0, whole), '\n')) {
        if (record.size() != 2 * digest_size + 3)
            continue;
        const auto mark = static_cast<Mark>(record[0]);
        const std::string file(record.substr(2, digest_size));
        const std::string value(record.substr(digest_size + 3));
        if (mark == Mark::asked) {
            files[file].runs.insert(value);
        } else if (mark == Mark::replaced) {
            files[file].content = value;
        } else if (mark == Mark::released) {
            files[file].runs.erase(value);
            if (files[file].runs.empty())
                files.erase(file);
        }
    }
    return whole;
}

bool JournalRecords::has_replaced_any() const {
    return std::ranges::any_of(files,
                               [](const auto& file) { return !file.second.content.empty(); });
}

std::set<std::string> JournalRecords::resumed_by(const std::set<std::string>& wanted) const {
    std::set<std::string> met;
    std::set<std::string> done_elsewhere;
    for (const auto& [name, file] : files) {
        if (wanted.contains(name))
            met.insert(file.runs.begin(), file.runs.end());
        else if (!file.content.empty())
            done_elsewhere.insert(file.runs.begin(), file.runs.end());
    }
    std::erase_if(met, [&](const std::string& run) { return done_elsewhere.contains(run); });
    return met;
}

} // namespace clfilter
