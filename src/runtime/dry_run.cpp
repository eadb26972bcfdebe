#include "runtime/dry_run.hpp"

#include "base/os/file_status.hpp"
#include "base/text.hpp"
#include "batch/output_names.hpp"
#include "codec/frames.hpp"

namespace clfilter {
namespace {

void expect_readable(const std::string& path) {
    if (path != standard_stream && !may(Right::read, path))
        throw Error(Fault::file, About{printable(path)}, "cannot read: {}", system_cause());
}

/// What a split would write, as far as a file that is no pipe can tell.
void look_at_pages(const Entry& entry, const Job& job, const std::vector<Saving>& savings,
                   FileOutcome& outcome) {
    Reporter silent;
    outcome.saved.clear();
    int number = std::max(job.settings.read.page, 1);
    FrameReader frames(entry.path, job.settings.read, silent);
    while (std::optional<InputFile> frame = frames.next()) {
        ImageReader reader(std::move(*frame), job.settings.read, silent);
        for (int page = 0; page < reader.pages(); ++page, ++number) {
            if (page > 0)
                reader.turn_to(page);
            const std::vector<std::string> names =
                names_for(page_name(entry.unnumbered, number), savings);
            if (!job.destination.skip_existing || !all_exist(names))
                outcome.saved.insert(outcome.saved.end(), names.begin(), names.end());
        }
    }
    if (outcome.saved.empty())
        outcome.skip = Skip::exists;
}

/// It opens the file only if a journal names it, or to count its pages.
void look_at(const Entry& entry, const Job& job, const std::vector<Saving>& savings,
             Journals* journals, FileOutcome& outcome) {
    expect_readable(entry.path);
    if (journals && journals->of(entry.path).is_done(entry.path))
        outcome.skip = Skip::replaced;
    outcome.saved = names_for(entry.output, savings);
    if (!entry.unnumbered.empty() && !entry.is_pipe())
        look_at_pages(entry, job, savings, outcome);
    std::erase(outcome.saved, entry.output);
}

} // namespace

bool dry_run(const Job& job, const ChainFiles& chain, const std::vector<Entry>& entries,
             Journals* journals, BatchListener& listener) {
    for (const std::string& path : chain.pictures)
        expect_readable(path);
    const auto make_work = [&] {
        return [&](const Entry& entry, FileOutcome& outcome) {
            look_at(entry, job, chain.savings, journals, outcome);
        };
    };
    return run_batch(entries, job.jobs, make_work, listener);
}

} // namespace clfilter
