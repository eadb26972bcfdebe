#include "runtime/job.hpp"

#include "base/os/machine.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "batch/output_conflicts.hpp"
#include "opencl/drivers.hpp"
#include "runtime/chain_request.hpp"
#include "runtime/device_rule.hpp"
#include "runtime/dry_run.hpp"
#include "runtime/frame_stream.hpp"
#include "runtime/join.hpp"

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
    return fmt::format(
        "{}\n-D {}\n{} {} {} {} {} {}{}{}{}{}", join(filters, "\n"), join(flags, " "),
        border_names.at(static_cast<int>(rules.border)),
        alpha_names.at(static_cast<int>(rules.alpha)), write.quality.value_or(0), write.compression,
        write.depth.value_or(0), write.strip, write.strips_location ? " no location" : "",
        write.progressive ? " progressive" : "", write.fits_tables ? " optimized" : "",
        write.subsampling ? fmt::format(" {}x{}", (*write.subsampling)[0], (*write.subsampling)[1])
                          : "");
}

bool is_stream(const Job& job, const std::vector<Entry>& entries) {
    return !job.destination.joins && job.selection.is_one_file() && count_wanted(entries) == 1 &&
           (streams_frames(entries[0], job.settings) ||
            (job.destination.splits && entries[0].unnumbered.empty()));
}

/// Whether one input may have pages for several workers.
bool may_have_pages(const Job& job, const std::vector<Entry>& entries) {
    const auto entry = std::ranges::find_if(entries, &Entry::is_wanted);
    if (count_wanted(entries) != 1)
        return false;
    const FileFormat* format = job.settings.format_for(entry->output);
    return job.destination.splits || is_stream(job, entries) || (format && format->holds_pages);
}

JobResources resources_on(std::unique_ptr<Engine> engine, const ChainRequest& request,
                          const Job& job, const std::vector<Entry>& entries,
                          const JobSettings& settings) {
    const DeviceInfo& device = engine->device();
    const Site codec = settings.codec.value_or(
        device.kind == DeviceKind::discrete_gpu ? Site::device : Site::host);
    int jobs = most_jobs(job.jobs, entries);
    int lanes = codec == Site::device ? 6 : 0;
    // The more small files wait for a lane, the more of them share each launch.
    if (const int more =
            most_jobs(affordable_ample_jobs(settings.read.limits, job.small_file_jobs), entries);
        more > jobs && codec == Site::device && are_small_jpegs(entries, settings.read)) {
        jobs = more;
        lanes = 2;
    }
    if (job.destination.joins)
        jobs = affordable_ample_jobs(settings.read.limits, std::max(jobs, job.jobs));
    if (may_have_pages(job, entries)) {
        jobs = affordable_ample_jobs(settings.read.limits, std::min(job.jobs, 16));
        lanes = 0;
    }
    Chain chain = request.bind(*engine);
    auto room = std::make_unique<Capacity>(
        settings.read.limits, jobs, &device, lanes,
        static_cast<int>(request.savings().size() + request.pictures().size()));
    auto combiner = room->lanes() ? std::make_unique<Combiner>(*engine, *room->lanes()) : nullptr;
    return {std::move(engine), std::move(chain), std::move(room), codec, std::move(combiner)};
}

void run_file(FileRunner& runner, const Job& job, const Entry& entry, FileOutcome& outcome) {
    if (job.destination.splits)
        runner.split(entry, outcome, job.destination.skip_existing);
    else
        runner.run(entry, outcome);
}

/// Opens the chain's pictures, and shares out the memory and the cores.
JobSettings settings_for(const Job& job, const ChainRequest& request,
                         const std::vector<Entry>& entries, Reporter& reporter) {
    const std::size_t files = count_wanted(entries);
    const int jobs = job.destination.joins ? 1 : most_jobs(job.jobs, entries);
    JobSettings settings = job.settings;
    Limits& limits = settings.read.limits;
    settings.savings = request.savings();
    settings.picks_colours = request.picks_colours();
    settings.follows_content = request.follows_content();
    settings.pictures =
        std::make_shared<PictureFiles>(request.pictures(), settings.read, files > 1, reporter);
    limits.memory -= settings.pictures->held_bytes();
    settings.read.most_shrinking = [&](const Extent& page) { return request.most_shrinking(page); };
    settings.overlap = (files == 1 || job.destination.joins) && affords_overlap(limits);
    settings.write.threads =
        affordable_encoder_threads(limits, std::min(job.jobs, usable_cores()) / jobs);
    settings.read.threads = settings.write.threads;
    settings.write.spool_bytes = limits.spool_bytes();
    // While a user's kernel runs, the process's own descriptor leads nowhere, to drop its printf.
    if (is_standard_output(job.destination.path) ||
        AtomicFile::names_descriptor(job.destination.path))
        settings.write.stream =
            std::make_shared<Descriptor>(AtomicFile::open_stream(job.destination.path));
    return settings;
}

/// As `run_batch`. If the resources fails, that is no file's fault, though a lone file has begun by
/// then.
bool run_workers(const std::vector<Entry>& entries, int workers, const Job& job,
                 const JobSettings& settings, RunningJob& state, Reporter& reporter,
                 BatchListener& listener) {
    struct NoJobResources : std::nested_exception {};
    const auto make_work = [&] {
        return [runner = std::make_shared<FileRunner>(settings, state, reporter),
                resources = state.resources, &job](const Entry& entry, FileOutcome& outcome) {
            try {
                run_file(*runner, job, entry, outcome);
            } catch (const Error&) {
                try {
                    resources.get();
                } catch (const Error&) {
                    throw NoJobResources();
                }
                throw;
            }
        };
    };
    try {
        return run_batch(entries, workers, make_work, listener);
    } catch (const NoJobResources& failure) {
        failure.rethrow_nested();
    }
}

bool run_files(const Job& job, const ChainRequest& request, const std::vector<Entry>& entries,
               Journals* journals, Reporter& reporter, const JobListener& listener) {
    const std::size_t files = count_wanted(entries);
    const int jobs = most_jobs(job.jobs, entries);
    JobSettings settings = settings_for(job, request, entries, reporter);

    const DriverChoice choice =
        choose_drivers(job.engine.device, request, entries, settings, reporter);
    const bool is_for_cpu = choice.device == DriverChoice::Device::cpu;
    // Known this early, it lets the host decode while the driver starts.
    if (is_for_cpu && !settings.codec)
        settings.codec = Site::host;
    std::optional<SoleDriver> sole;
    if (!choice.sole.empty())
        sole.emplace(choice.sole, is_for_cpu ? SoleDriver::Purpose::cpu : SoleDriver::Purpose::gpu);
    const auto open_resources = [&] {
        EngineOptions options = job.engine;
        if (sole && sole->start())
            options.device = is_for_cpu ? "cpu" : "gpu";
        else if (sole)
            reporter.detail(
                fmt::format("the {}'s driver offers no device, so all drivers are started",
                            is_for_cpu ? "CPU" : "GPU"));
        return resources_on(std::make_unique<Engine>(options, reporter), request, job, entries,
                            settings);
    };
    // Only a decoder's thread has anything to do meanwhile. With no file it is never started.
    RunningJob state{
        std::async(settings.overlap ? std::launch::async : std::launch::deferred, open_resources),
        journals, files > 1};
    const OnInterrupt say_how_far(
        [&] { listener.interrupted(state.written + state.done_already, files); });
    if (job.destination.joins && files > 0) {
        join_files(entries, settings, state, reporter, listener.batch, listener.only_file);
        return true;
    }
    if (files == 1 && job.selection.is_one_file()) {
        const Stopwatch watch;
        FileOutcome outcome;
        if (is_stream(job, entries)) {
            stream_frames(entries[0], settings, job.destination.splits, state, reporter, outcome);
        } else {
            FileRunner runner(settings, state, reporter);
            run_file(runner, job, entries[0], outcome);
        }
        outcome.ms = watch.ms();
        listener.only_file(entries[0], outcome);
        return true;
    }
    const int workers = files > 1 ? state.resources.get().capacity->jobs() : 1;
    if (workers < jobs)
        reporter.detail(fmt::format("the limits leave room for {}", counted(workers, "job")));
    const bool succeeded =
        run_workers(entries, workers, job, settings, state, reporter, listener.batch);
    if (Combiner* combiner = files > 1 ? state.resources.get().combiner.get() : nullptr) {
        const Combiner::Tally tally = combiner->tally();
        reporter.detail(fmt::format(
            "{} shared {}", counted(tally.scripts, "page"),
            tally.launches == 1 ? "1 launch" : fmt::format("{} launches", tally.launches)));
    }
    if (!succeeded && journals && state.written + state.done_already > 0)
        listener.left_unfinished(journals->names());
    return succeeded;
}

} // namespace

bool run_job(const Job& job, Reporter& reporter, const JobListener& listener) {
    ChainRequest request(job.filters, job.source, reporter);
    for (const std::string& path : request.pictures())
        if (job.source.on_path)
            job.source.on_path(path);
    const ChainFiles chain{request.pictures(), request.savings()};
    const std::vector<Entry> entries =
        plan_outputs(job.selection, job.destination, folds_case, chain);
    if (job.destination.joins && count_wanted(entries) == 0 &&
        std::ranges::count(entries, Skip::exists, &Entry::skip) == 0)
        throw Error(Fault::file, "there is no image to join");
    std::unique_ptr<Journals> journals;
    if (job.destination.in_place && count_wanted(entries) > 0)
        journals = std::make_unique<Journals>(
            text_of(job), entries, job.dry_run ? Journal::Access::look : Journal::Access::write);
    if (job.dry_run)
        return dry_run(job, chain, entries, journals.get(), listener.batch);

    for (const Entry& entry : entries)
        if (entry.skip == Skip::exists && !entry.output.empty())
            AtomicFile::clear_abandoned(entry.output);
    const Stopwatch watch;
    try {
        const bool succeeded = request.supervise(job.engine, job.timeout, reporter, [&] {
            return run_files(job, request, entries, journals.get(), reporter, listener);
        });
        if (succeeded && journals) {
            // Whoever saw an interrupt after this would repeat a job that is over.
            ignore_interrupts();
            journals->close();
        }
        return succeeded;
    } catch (const Error& error) {
        if (count_wanted(entries) == 1 && job.selection.is_one_file() && !job.destination.joins)
            listener.only_file(entries[0], {.error = error.what(), .ms = watch.ms()});
        throw;
    }
}

} // namespace clfilter
