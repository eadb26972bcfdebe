#include "runtime/job_work.hpp"

#include "base/os/machine.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "batch/output_conflicts.hpp"
#include "codec/formats.hpp"
#include "codec/memory.hpp"
#include "codec/npy/npy.hpp"
#include "runtime/device_rule.hpp"
#include "runtime/frame_stream.hpp"
#include "runtime/join.hpp"
#include "runtime/measuring.hpp"

namespace clfilter {
namespace {

bool is_stream(const Job& job, const std::vector<Entry>& entries) {
    return !job.destination.measures && !job.destination.has_arrays() && job.has_lone_file() &&
           count_wanted(entries) == 1 && !entries[0].held &&
           (streams_frames(entries[0], job.settings) ||
            (job.destination.splits && entries[0].unnumbered.empty()));
}

/// Whether one input may have pages for several threads.
bool may_have_pages(const Job& job, const JobSettings& settings,
                    const std::vector<Entry>& entries) {
    const auto entry = std::ranges::find_if(entries, &Entry::is_wanted);
    if (count_wanted(entries) != 1)
        return false;
    if (entry->held && entry->held->array && settings.read.axes.empty() &&
        is_one_page(entry->held->array->form))
        return false;
    const FileFormat* format = job.destination.in_place
                                   ? writable_format(extension_of(entry->output))
                                   : settings.format_for(entry->output);
    return job.destination.splits || !settings.earlier_stages.empty() || is_stream(job, entries) ||
           (format && format->holds_pages);
}

/// A stream has one format: the inputs' own if that is JPEG, and else one that loses nothing.
const FileFormat& format_for_frames(const std::vector<Entry>& entries) {
    const FileFormat* jpeg = writable_format("jpg");
    const auto is_jpeg = [&](const Entry& entry) {
        return !entry.is_wanted() || writable_format(extension_of(entry.path)) == jpeg;
    };
    return std::ranges::all_of(entries, is_jpeg) ? *jpeg : *writable_format("png");
}

/// Whether EarlyPictures may serve the job. In place, a file may be replaced before its turn.
bool decodes_early(const Job& job, const JobSettings& settings, const std::vector<Entry>& entries) {
    const Destination& to = job.destination;
    const int jobs = most_jobs(job.jobs, entries);
    return jobs > 1 && !to.in_place && !to.joins && !to.gathers && !to.splits && !to.measures &&
           !to.has_arrays() && affordable_ample_jobs(settings.read.limits, jobs) == jobs &&
           affordable_encoder_threads(settings.read.limits, jobs) == jobs;
}

/// Opens the chain's pictures, and shares out the memory and the cores.
JobSettings settings_for(Runtime& runtime, const Job& job, const ChainRequest& request,
                         const std::vector<Entry>& entries, Reporter& reporter) {
    const std::size_t files = count_wanted(entries);
    const int jobs = job.destination.joins ? 1 : most_jobs(job.jobs, entries);
    JobSettings settings = job.settings;
    Limits& limits = settings.read.limits;
    limits.memory = runtime.memory().limit();
    settings.savings = request.savings();
    settings.stage = request.stages().back();
    settings.earlier_stages.assign(request.stages().begin(), request.stages().end() - 1);
    if (job.destination.gathers && !settings.format)
        settings.format = &format_for_frames(entries);
    settings.read.codes.is_joined = job.destination.joins;
    settings.write.is_measured = job.destination.measures;
    if (job.destination.measures)
        settings.format = &memory_format();
    else if (job.destination.has_arrays())
        settings.format = &array_format();
    else
        settings.companions = std::make_shared<CompanionFinder>(job.destination.in_place);
    settings.read.only_for_pixels = job.destination.has_arrays();
    if (std::ranges::any_of(request.stages(), &Stage::reads_like_pillow)) {
        settings.read.keeps_orientation = !job.always_turns;
        settings.read.is_like_pillow = true;
    }
    settings.write.finder = settings.companions.get();
    settings.linked_outputs = std::make_shared<LinkedOutputs>(entries);
    settings.pictures =
        std::make_shared<PictureFiles>(request.pictures(), settings.read, files > 1, reporter);
    limits.memory -= settings.pictures->held_bytes();
    settings.read.most_shrinking = [&](const Extent& page) { return request.most_shrinking(page); };
    // To fill an array is no work for a thread.
    settings.overlap = (files == 1 || job.destination.joins) && !job.destination.has_arrays() &&
                       affords_overlap(limits);
    const bool has_coder =
        !job.destination.has_arrays() || std::ranges::any_of(entries, [](const Entry& entry) {
            return !entry.held || !entry.held->array;
        });
    const int cores = std::max(std::min(job.jobs, usable_cores()) / jobs, 1);
    // Threads that only copy take no memory, and look at the limits themselves.
    settings.write.threads = has_coder ? affordable_encoder_threads(limits, cores) : cores;
    settings.read.threads = settings.write.threads;
    settings.write.spool_bytes = limits.spool_bytes();
    // While a user's kernel runs, the process's own descriptor leads nowhere, to drop its printf.
    if (is_standard_output(job.destination.path) ||
        AtomicFile::names_descriptor(job.destination.path))
        settings.write.stream =
            std::make_shared<Descriptor>(AtomicFile::open_stream(job.destination.path));
    return settings;
}

JobResources resources_on(OpenDevice& device, const RunningJob& running, const Job& job,
                          const ChainRequest& request, const std::vector<Entry>& entries) {
    const JobSettings& settings = running.settings;
    const Site codec = settings.codec.value_or(
        device.engine.device().kind == DeviceKind::discrete_gpu ? Site::device : Site::host);
    int jobs = most_jobs(job.jobs, entries);
    Combiner::Size lanes{codec == Site::device ? 6 : 0};
    const int most =
        most_jobs(affordable_ample_jobs(settings.read.limits, job.most_device_jobs), entries);
    if (most > jobs && codec == Site::device && request.kernels().empty()) {
        // Threads wait for the device. The more small files do, the more share each launch.
        const bool are_small = are_small_and_decoded_on_device(entries, settings.read);
        jobs = are_small ? most : std::min(most, jobs * 3 / 2);
        // Arrays are far larger than files, and would fill the usual window with too few.
        if (are_small)
            lanes = settings.format && settings.format->is_array
                        ? Combiner::Size{.lanes = 3, .window = 2 * Lane::usual_window}
                        : Combiner::Size{.lanes = 2};
    }
    if (job.destination.joins || job.destination.gathers)
        jobs = affordable_ample_jobs(settings.read.limits, std::max(jobs, job.jobs));
    if (may_have_pages(job, settings, entries)) {
        jobs = affordable_ample_jobs(settings.read.limits, std::min(job.jobs, 16));
        lanes = {0};
    }
    Executor binder(device.engine, running.call);
    Chain chain = request.bind(binder);
    auto room = std::make_unique<Capacity>(
        settings.read.limits, running.runtime.memory(), jobs, &device, lanes,
        static_cast<int>(request.savings().size() + request.pictures().size()));
    if (room->is_tight())
        device.engine.free_spare();
    if (room->is_tight() || room->lanes())
        running.runtime.owner().tune_heap(room->is_tight() ? ProcessOwner::Heap::frugal
                                                           : ProcessOwner::Heap::quick);
    auto combiner = room->lanes()
                        ? std::make_unique<Combiner>(device.engine, running.call, *room->lanes())
                        : nullptr;
    return {device.engine, running.runtime.owner(), std::move(chain), std::move(room),
            codec,         std::move(combiner)};
}

OpenDevice& chosen_device(Runtime& runtime, const DriverChoice& choice, bool may_be_there,
                          const Call& call) {
    try {
        if (may_be_there && !choice.sole.empty())
            return runtime.device(call, choice.device == DriverChoice::Device::cpu ? "cpu" : "gpu");
    } catch (const Error& error) {
        call.reporter.detail(error.what());
    }
    return runtime.device(call);
}

void run_file(FileRunner& runner, const Job& job, const Entry& entry, FileOutcome& outcome) {
    if (job.destination.measures)
        runner.measure(entry, outcome);
    else if (job.destination.splits)
        runner.split(entry, outcome, job.destination.skip_existing);
    else
        runner.run(entry, outcome);
}

/// Each file is a task of its own.
bool run_each_file(const RunningJob& running, const FileWork& work) {
    Reporter& reporter = running.call.reporter;
    const int threads = running.is_batch ? running.resources.get().capacity->jobs() : 1;
    if (threads < most_jobs(work.job.jobs, work.entries))
        reporter.detail(fmt::format("the limits leave room for {}", counted(threads, "job")));
    // If the resources fail, that is no file's fault, though a lone file has begun by then.
    struct NoResources : std::nested_exception {};
    const auto make_work = [&] {
        return [&, runner = std::make_shared<FileRunner>(running)](const Entry& entry,
                                                                   FileOutcome& outcome) {
            try {
                run_file(*runner, work.job, entry, outcome);
            } catch (const Error&) {
                try {
                    running.resources.get();
                } catch (const Error&) {
                    throw NoResources();
                }
                throw;
            }
        };
    };
    try {
        const bool succeeded =
            run_batch(work.entries, threads, make_work, work.listener.batch, running.call);
        if (Combiner* combiner =
                running.is_batch ? running.resources.get().combiner.get() : nullptr) {
            const auto [pages, launches] = combiner->tally();
            reporter.detail(fmt::format("{} shared {} launch{}", counted(pages, "page"), launches,
                                        launches == 1 ? "" : "es"));
        }
        return succeeded;
    } catch (const NoResources& failure) {
        failure.rethrow_nested();
    }
}

bool measure_without_device(Runtime& runtime, const FileWork& work, const Call& call) {
    const ReadOptions& read = work.job.settings.read;
    Capacity capacity(read.limits, runtime.memory(), most_jobs(work.job.jobs, work.entries));
    if (capacity.is_tight())
        runtime.owner().tune_heap(ProcessOwner::Heap::frugal);
    const Work measure = [&](const Entry& entry, FileOutcome& outcome) {
        MemoryShare share(capacity, call.stop);
        ReadOptions options = read;
        share.begin_file(options);
        ImageReader reader(entry.path, options, call.reporter);
        const auto admit = [&](std::size_t bytes) {
            capacity.check(reader.file().name(), {.host = bytes});
            share.hold({.host = bytes + coder_bytes(reader.extent())}, reader.pages());
        };
        outcome.result = to_wire(measure_on_host(reader, admit, call.reporter));
    };
    return run_batch(
        work.entries, capacity.jobs(), [&]() -> const Work& { return measure; },
        work.listener.batch, call);
}

} // namespace

bool run_files(Runtime& runtime, const FileWork& work, const Call& call) {
    const Job& job = work.job;
    const std::vector<Entry>& entries = work.entries;
    const std::size_t files = count_wanted(entries);
    JobSettings settings = settings_for(runtime, job, work.chain, entries, call.reporter);
    const DriverChoice choice =
        choose_drivers(runtime, work.chain, entries, settings, call.reporter);
    if (choice.device == DriverChoice::Device::none)
        return measure_without_device(runtime, work, call);
    const bool is_for_cpu = choice.device == DriverChoice::Device::cpu;
    // Known this early, it lets the host decode while the driver starts.
    if (is_for_cpu && !settings.codec)
        settings.codec = Site::host;
    const auto sole =
        choice.sole.empty() || runtime.options().is_lasting
            ? nullptr
            : runtime.owner().narrow_drivers(choice.sole, is_for_cpu ? SoleDriver::Purpose::cpu
                                                                     : SoleDriver::Purpose::gpu);

    RunningJob running{runtime, call, settings, work.files_done, {}, work.journals, files > 1};
    running.arrays = work.listener.arrays;
    // Only a decoder's thread has anything to do meanwhile. With no file it is never started.
    running.resources =
        std::async(settings.overlap ? std::launch::async : std::launch::deferred, [&] {
            const bool is_sole = sole && sole->start();
            if (sole && !is_sole)
                call.reporter.detail(
                    fmt::format("the {}'s driver offers no device, so all drivers are started",
                                is_for_cpu ? "CPU" : "GPU"));
            return resources_on(chosen_device(runtime, choice, is_sole || !sole, call), running,
                                job, work.chain, entries);
        });

    std::optional<EarlyPictures> early;
    if (!is_for_cpu && !runtime.options().is_lasting && decodes_early(job, settings, entries)) {
        running.early = &early.emplace(entries, settings, std::max(usable_cores() - 2, 1),
                                       most_jobs(job.jobs, entries) * early_job_bytes);
        running.resources.wait();
        early->stop();
    }
    if (settings.only_measures() && !settings.codec) {
        try {
            running.resources.get();
        } catch (const Error& error) {
            call.reporter.detail(fmt::format("the host measures, as {}", error.what()));
            return measure_without_device(runtime, work, call);
        }
    }
    if (job.destination.joins && files > 0) {
        join_files(running, entries, work.listener.batch, work.listener.only_file);
        return true;
    }
    if (BatchListener& batch = work.listener.batch; job.destination.gathers && files > 0) {
        batch.begin(files);
        stream_frames(running, entries, job.destination.splits,
                      [&](const Entry& entry, const FileOutcome& outcome) {
                          if (entry.is_wanted())
                              batch.progress();
                          batch.finished(entry, outcome);
                      });
        batch.end();
        return true;
    }
    if (files != 1 || !job.has_lone_file() || job.destination.measures)
        return run_each_file(running, work);
    if (is_stream(job, entries)) {
        stream_frames(running, entries, job.destination.splits, work.listener.only_file);
        return true;
    }
    const Stopwatch watch;
    FileOutcome outcome;
    FileRunner runner(running);
    run_file(runner, job, entries[0], outcome);
    outcome.ms = watch.ms();
    work.listener.only_file(entries[0], outcome);
    return true;
}

} // namespace clfilter
