#include "runtime/dry_run.hpp"

#include "base/os/file_status.hpp"
#include "base/text.hpp"
#include "batch/output_names.hpp"
#include "codec/frames.hpp"
#include "runtime/whole_stack.hpp"

namespace clfilter {
namespace {

void expect_readable(const std::string& path) {
    if (path != standard_stream && !may(Right::read, path))
        throw Error(Fault::file, About{printable(path)}, "cannot read: {}", system_cause());
}

/// What a split would write, as far as a file that is no pipe can tell.
std::vector<std::string> page_names(const RunningJob& running, const Entry& entry,
                                    const ChainFiles& chain, bool skips_existing) {
    std::vector<std::string> all;
    const int first = std::max(running.settings.read.page, 1);
    for (int page = 0, pages = count_pages(running.settings, entry); page < pages; ++page) {
        const auto names = names_for(page_name(entry.unnumbered, first + page), chain.savings);
        if (!skips_existing || !all_exist(names))
            all.insert(all.end(), names.begin(), names.end());
    }
    return all;
}

} // namespace

int count_pages(const JobSettings& settings, const Entry& entry) {
    Reporter silent;
    int pages = 0;
    FrameReader frames(entry.path, settings.read, silent);
    while (std::optional<InputFile> frame = frames.next())
        pages +=
            result_stack(settings, ImageReader(std::move(*frame), settings.read, silent)).pages();
    return pages;
}

bool dry_run(const RunningJob& running, const Job& job, const ChainFiles& chain,
             const std::vector<Entry>& entries, BatchListener& listener) {
    for (const std::string& path : chain.pictures)
        expect_readable(path);
    // It opens a file only if a journal names it, or to count its pages.
    const auto look_at = [&](const Entry& entry, FileOutcome& outcome) {
        expect_readable(entry.path);
        if (running.journals && running.journals->of(entry.path).is_done(entry.path))
            outcome.skip = Skip::replaced;
        outcome.saved = entry.unnumbered.empty() || entry.is_pipe()
                            ? names_for(entry.output, chain.savings)
                            : page_names(running, entry, chain, job.destination.skip_existing);
        if (outcome.saved.empty())
            outcome.skip = Skip::exists;
        std::erase(outcome.saved, entry.output);
    };
    return run_batch(
        entries, job.jobs, [&] { return look_at; }, listener, running.call);
}

} // namespace clfilter
