#include "runtime/job.hpp"

#include "base/controls.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "runtime/dry_run.hpp"
#include "runtime/job_requests.hpp"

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

} // namespace

bool run_job(Runtime& runtime, const Job& job, const Call& call, const JobListener& given) {
    ChainRequest chain(job.filters, job.source, call.reporter, job.settings.read.codes.are_labels);
    for (const std::string& path : chain.pictures())
        job.source.notice(path);
    if (job.destination.in_place && chain.stages().size() > 1)
        throw Error(Fault::usage, "{} with project would lose the pages that it merges",
                    Control::in_place)
            .with_hint("use {}", Control::output);
    const ChainFiles chain_files{chain.pictures(), chain.savings()};
    const std::vector<Entry> entries =
        plan_outputs(job.selection, job.destination, folds_case, chain_files);
    const std::size_t files = count_wanted(entries);
    if (job.destination.joins && files == 0 &&
        std::ranges::count(entries, Skip::exists, &Entry::skip) == 0)
        throw Error(Fault::file, "there is no image to join");
    std::unique_ptr<Journals> journals;
    if (job.destination.in_place && files > 0)
        journals = std::make_unique<Journals>(
            text_of(job), entries, job.dry_run ? Journal::Access::look : Journal::Access::write);
    std::atomic<std::size_t> done = 0;
    InOrder batch(entries, given.batch);
    const JobListener listener{
        .batch = batch, .only_file = given.only_file, .arrays = given.arrays};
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
            given.left_unfinished(journals->names());
    };
    const Stopwatch watch;
    try {
        const auto first = std::ranges::find(entries, Skip::no, &Entry::skip);
        chain.settle(runtime, job.timeout, call, first == entries.end() ? Entry() : *first);
        const OnInterrupt say_how_far([&] { given.interrupted(done, files); });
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
