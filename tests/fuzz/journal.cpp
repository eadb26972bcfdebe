// The journal of an --in-place run.

#include "batch/journal_records.hpp"

#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    JournalRecords whole;
    const std::size_t taken = whole.take(input);
    require(input.substr(taken).find('\n') == std::string_view::npos, "every whole line is taken");
    JournalRecords halves;
    halves.take(input.substr(halves.take(input.substr(0, input.size() / 2))));
    require(halves.files == whole.files, "it can be read in parts");
    std::set<std::string> files;
    std::set<std::string> runs;
    for (const auto& [name, file] : whole.files) {
        require(!file.runs.empty() || !file.content.empty(), "a released file is forgotten");
        files.insert(name);
        runs.insert(file.runs.begin(), file.runs.end());
    }
    require(whole.resumed_by(files) == runs, "a run over all files resumes every other");
}

} // namespace clfilter::fuzz
