#include "runtime/job.hpp"

#include "base/controls.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "runtime/dry_run.hpp"
#include "runtime/job_requests.hpp"
#include "runtime/sheet_job.hpp"
#include "runtime/updater.hpp"

namespace clfilter {
namespace {

/// All that decides what a file becomes. A kernel goes by its name, so that one which is mended
/// after a failure goes on with the files that are left.
std::string text_of(const Job& job) {
    const WriteOptions& write = job.settings.write;
    const PixelRules& rules = job.settings.run.rules;
    std::vector<std::string> filters(job.filters.size());
    std::ranges::transform(job.filters, filters.begin(), with_plain_name, &FilterText::text);
    std::vector<std::string> flags = job.source.defines;
    for (const auto* more : {&job.source.redefines, &job.source.build_options})
        flags.insert(flags.end(), more->begin(), more->end());
    if (const NoData& nodata = job.settings.read.nodata; nodata.source != NoData::Source::file)
        flags.push_back(nodata.source == NoData::Source::none
                            ? "no nodata"
                            : fmt::format("nodata {}", nodata.value));
    if (job.always_turns)
        flags.emplace_back("turned");
    if (write.palette)
        flags.push_back(fmt::format("palette {}", *write.palette));
    if (rules.draw != 0)
        flags.push_back(fmt::format("seed {}", rules.draw));
    const ReadOptions& read = job.settings.read;
    if (!read.axes.empty() || !write.axes.empty() || read.keeps_orientation ||
        read.codes.are_labels)
        flags.push_back(fmt::format("axes {} to {} {} {}", read.axes, write.axes,
                                    read.keeps_orientation, read.codes.are_labels));
    return fmt::format(
        "{}\n-D {}\n{} {} {} {} {} {}{}{}{}{}", join(filters, "\n"), join(flags, " "),
        border_names.at(static_cast<int>(rules.border)),
        alpha_names.at(static_cast<int>(rules.alpha)), write.quality.value_or(0), write.compression,
        write.depth.value_or(0), write.strip, write.strips_location ? " no location" : "",
        write.progressive ? " progressive" : "", write.fits_tables ? " optimized" : "",
        write.subsampling ? fmt::format(" {}x{}", (*write.subsampling)[0], (*write.subsampling)[1])
                          : "");
}

/// The same and more, with the content of each file in `read`. Nothing if one is a pipe.
std::optional<std::string> recipe_of(const Job& job, const ChainRequest& chain,
                                     const std::vector<std::string>& read) {
    const ReadOptions& options = job.settings.read;
    std::string text =
        fmt::format("{}\n{} {} {} {} {} {}\n{}", text_of(job),
                    job.settings.format ? job.settings.format->name : "",
                    job.settings.is_unfiltered, options.page, options.lenient, job.source.encoding,
                    job.destination.sheet_columns.value_or(-1), chain.tables());
    for (const AxisChoice& choice : options.choices)
        for (const auto& [first, last] : choice.ranges)
            text += fmt::format(" {}={}-{}", choice.letter, first, last);
    for (const std::string& path : read) {
        const auto content = content_digest(path);
        if (!content)
            return std::nullopt;
        text += "\n" + *content;
    }
    return text;
}

/// Tells an Updater of each file as soon as it has ended.
class UpdatingListener : public BatchListener {
public:
    UpdatingListener(BatchListener& next, Updater* updater) : next_(next), updater_(updater) {}

    void begin(std::size_t wanted) override { next_.begin(wanted); }
    void end() override { next_.end(); }
    void progress() override { next_.progress(); }
    void finished(const Entry& entry, const FileOutcome& outcome) override {
        record(entry, outcome);
        next_.finished(entry, outcome);
    }
    void record(const Entry& entry, const FileOutcome& outcome) const {
        if (updater_)
            updater_->finished(entry, outcome);
    }

private:
    BatchListener& next_;
    Updater* updater_;
};

} // namespace

bool run_job(Runtime& runtime, const Job& job, const Call& call, const JobListener& given) {
    std::vector<std::string> read;
    SourceOptions source = job.source;
    source.on_path = [&](const std::string& path) { job.source.notice(read.emplace_back(path)); };
    ChainRequest chain(job.filters, source, call.reporter, job.settings.read.codes.are_labels);
    for (const std::string& path : chain.pictures())
        source.notice(path);
    if (job.destination.in_place && chain.stages().size() > 1)
        throw Error(Fault::usage, "{} with project would lose the pages that it merges",
                    Control::in_place)
            .with_hint("use {}", Control::output);
    // A sheet has what is saved among its cells.
    ChainFiles chain_files{chain.pictures(),
                           job.destination.sheet_columns ? std::vector<Saving>() : chain.savings()};
    std::unique_ptr<Updater> updater;
    if (job.destination.updates) {
        updater = std::make_unique<Updater>(job, chain_files.savings, call);
        chain_files.is_own_result = std::bind_front(&Updater::is_own_result, updater.get());
    }
    std::vector<Entry> entries =
        plan_outputs(job.selection, job.destination, folds_case, chain_files);
    if (job.destination.joins && count_wanted(entries) == 0 &&
        std::ranges::count(entries, Skip::exists, &Entry::skip) == 0)
        throw Error(Fault::file, "there is no image to join");
    if (updater)
        updater->skip_up_to_date(entries, recipe_of(job, chain, read));

    InOrder in_order(entries, given.batch);
    UpdatingListener batch(in_order, updater.get());
    const auto only_file = [&](const Entry& entry, const FileOutcome& outcome) {
        batch.record(entry, outcome);
        given.only_file(entry, outcome);
    };
    const JobListener listener{batch, only_file, given.interrupted, given.left_unfinished,
                               given.arrays};
    if (count_wanted(entries) == 0 && (updater || job.destination.sheet_columns))
        return run_batch(
            entries, 1, [] { return Work([](const Entry&, FileOutcome&) {}); }, batch, call);
    if (job.destination.sheet_columns && !job.dry_run)
        return run_sheet(runtime, job, chain, entries, call, listener);
    return run_entries(runtime, job, chain, chain_files, entries, call, listener);
}

bool run_entries(Runtime& runtime, const Job& job, ChainRequest& chain,
                 const ChainFiles& chain_files, const std::vector<Entry>& entries, const Call& call,
                 const JobListener& listener) {
    const std::size_t files = count_wanted(entries);
    std::unique_ptr<Journals> journals;
    if (job.destination.in_place && files > 0)
        journals = std::make_unique<Journals>(
            text_of(job), entries, job.dry_run ? Journal::Access::look : Journal::Access::write);
    std::atomic<std::size_t> done = 0;
    if (job.dry_run) {
        JobSettings settings = job.settings;
        settings.earlier_stages.assign(chain.stages().begin(), chain.stages().end() - 1);
        return dry_run({runtime, call, settings, done, {}, journals.get()}, job, chain_files,
                       entries, listener.batch);
    }

    for (const Entry& entry : entries)
        if (entry.skip == Skip::exists && !entry.output.empty())
            AtomicFile::clear_abandoned(entry.output);
    const auto name_journals = [&] {
        if (journals && done > 0)
            listener.left_unfinished(journals->names());
    };
    const Stopwatch watch;
    try {
        const auto first = std::ranges::find(entries, Skip::no, &Entry::skip);
        chain.settle(runtime, job.timeout, call, first == entries.end() ? Entry() : *first);
        const OnInterrupt say_how_far([&] { listener.interrupted(done, files); });
        const FileWork work{job, chain, entries, journals.get(), done, listener};
        const bool succeeded = chain.kernels().empty() && !runtime.options().only_in_workers
                                   ? run_files(runtime, work, call)
                                   : run_files_in_worker(runtime, work, call);
        if (succeeded && journals) {
            runtime.owner().before_closing_journals();
            journals->close();
        } else {
            name_journals();
        }
        return succeeded;
    } catch (const Error& error) {
        if (files == 1 && job.has_lone_file())
            listener.only_file(entries[0], {.error = error.what(), .ms = watch.ms()});
        name_journals();
        throw;
    }
}

} // namespace clfilter
