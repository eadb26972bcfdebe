#include "runtime/file_job.hpp"

#include "base/text.hpp"
#include "base/wire.hpp"
#include "batch/output_conflicts.hpp"
#include "batch/output_names.hpp"
#include "codec/memory.hpp"
#include "device_codec/device_codec.hpp"
#include "runtime/measuring.hpp"
#include "runtime/page_sequence.hpp"
#include "runtime/whole_stack.hpp"

namespace clfilter {

void FileRunner::run(const Entry& entry, FileOutcome& outcome) {
    FileReport report(job_.call.reporter, settings_.write.strip, outcome.warnings);
    if (job_.arrays)
        job_.arrays->await_room(entry, [&] { thread_.pages().give_up_memory(false); });
    if (!job_.journals) {
        convert(entry, report, nullptr, false, outcome);
        return;
    }
    const Replacement replacement(job_.journals->of(entry.path), entry.path,
                                  [&] { thread_.pages().give_up_memory(); });
    if (replacement.is_done_already()) {
        AtomicFile::clear_abandoned(entry.path);
        outcome.skip = Skip::replaced;
        ++job_.files_done;
    } else if (!convert(entry, report, &replacement, !settings_.write.depth, outcome)) {
        convert(entry, report, &replacement, false, outcome);
    }
}

ReadOptions FileRunner::begin_file(const Entry& entry) {
    ReadOptions options = settings_.only_measures() ? settings_.read : settings_.read_for(entry);
    if (job_.is_batch)
        thread_.pages().executor().memory().begin_file(options);
    return options;
}

std::unique_ptr<ImageReader> FileRunner::open(const Entry& entry, FileReport& report) {
    const ReadOptions options = begin_file(entry);
    InputFile file(entry.path, options.limits.spool_bytes(), options.held);
    file.while_waiting([this] { job_.call.throw_if_cancelled(); });
    auto reader = std::make_unique<ImageReader>(std::move(file), options, report);
    if (std::optional<Image> rows = job_.early ? job_.early->take(entry) : std::nullopt)
        reader->take_early(std::move(*rows));
    return reader;
}

void FileRunner::append_all(std::unique_ptr<ImageReader> first, Outputs& outputs,
                            FileOutcome& outcome, bool may_stay_bilevel) {
    const Outputs::File main = outputs.main();
    const std::shared_ptr<PageReaders> readers =
        ready_pages(job_, std::move(first), main.writer.format(), main.report,
                    [&] { thread_.pages().give_up_memory(); });
    int taken = 0;
    const auto next_page = [&](const auto& /*while_waiting*/) -> PageTask {
        if (taken == readers->pages())
            return {};
        return [&, page = taken++](PageThread& thread) {
            readers->read(page, thread, [&](ImageReader& own) {
                thread.append(own, outputs, outcome, may_stay_bilevel);
            });
        };
    };
    thread_.run_in_order(next_page, !job_.is_batch);
}

void FileRunner::measure(const Entry& entry, FileOutcome& outcome) {
    FileReport report(job_.call.reporter, false, outcome.warnings);
    std::unique_ptr<ImageReader> reader = open(entry, report);
    const std::string name = reader->file().name();
    if (settings_.only_measures()) {
        PageExecutor& executor = thread_.pages().executor();
        if (executor.resources().codec == Site::host || !device_decoder_for(*reader)) {
            const auto admit = [&](std::size_t bytes) { executor.admit_on_host(*reader, bytes); };
            outcome.result = to_wire(measure_on_host(*reader, admit, report));
            return;
        }
    }
    MeasuringSink sink(name, reader->format().name);
    JobSettings settings = settings_;
    settings.write.sink = &sink;
    Outputs outputs(name, memory_format(), settings, report,
                    result_stack(settings, *reader).pages());
    append_all(std::move(reader), outputs, outcome);
    report.warn_of_levels(name);
    outcome.result = to_wire(sink.result(report));
}

bool FileRunner::convert(const Entry& entry, FileReport& report, const Replacement* replacement,
                         bool may_stay_bilevel, FileOutcome& outcome) {
    std::unique_ptr<ImageReader> opened = open(entry, report);
    ImageReader& reader = *opened;
    const std::string name = reader.file().name();
    const FileFormat* copied = settings_.copied_format(entry.output, reader);
    const FileFormat& format = copied ? *copied : settings_.format_for(entry.output, reader);
    const int pages = result_stack(settings_, reader).pages();
    if (!copied && !reader.fits_into(format))
        reader.expect_one_page(pages);
    if (const auto& world = reader.metadata().world;
        world && replacement && (settings_.write.strip || settings_.write.strips_location))
        report.warning(
            fmt::format("{}: {} beside it still tells its place", name, quote(world->path)));

    Outputs outputs(entry.output, format, settings_, report, pages);
    outputs.follow_links(entry, settings_);
    outputs.replacement = replacement;
    if (job_.arrays)
        outputs.main().writer.write_into(
            [&](const ArrayForm& form) { return job_.arrays->room_for(entry, form); });
    if (settings_.stage.draws && entry.held && !entry.index && !reader.stack().find('n'))
        report.warning(name + " has no name to draw by, so each call does the same to it; give "
                              "each call its own seed or index");
    FileOutcome done;
    if (copied)
        thread_.pages().copy(reader, outputs, done);
    if (replacement)
        Replacement::report_losses(outputs.main().writer.file(), report);
    try {
        if (!copied)
            append_all(std::move(opened), outputs, done, may_stay_bilevel);
    } catch (const NotBilevel&) {
        return false;
    }
    opened.reset(); // Windows replaces no file that is open.
    outputs.check_losses(name);
    outputs.commit(&job_.files_done);
    report.warn_of_losses(name);
    if (replacement)
        replacement->warn_of_changes(outputs.main().writer.file(), report);
    outcome.device = done.device;
    outcome.coders = done.coders;
    outcome.saved = names_for(entry.output, settings_.savings);
    outcome.saved.erase(outcome.saved.begin());
    return true;
}

void FileRunner::split(const Entry& entry, FileOutcome& outcome, bool skips_existing) {
    FileReport report(job_.call.reporter, settings_.write.strip, outcome.warnings);
    ReadOptions options = begin_file(entry);
    options.pages_apart = true;
    const auto write_page = [&](PageThread& thread, ImageReader& reader, int number) {
        const std::vector<std::string> names =
            names_for(page_name(entry.unnumbered, number), settings_.savings);
        if (skips_existing && all_exist(names))
            return;
        for (const std::string& name : names)
            if (is_same_file(entry.path, name))
                throw Error(Fault::file, About{printable(name)}, "the output is the input");
        Outputs outputs(names[0], settings_.format_for(entry.output, reader), thread.settings(),
                        report);
        FileOutcome done;
        thread.pages().run(reader, outputs, done);
        thread.wait_for_turn();
        outputs.commit();
        outcome.device = done.device;
        outcome.coders = done.coders;
        outcome.saved.insert(outcome.saved.end(),
                             names.begin() + (names[0] == entry.output ? 1 : 0), names.end());
    };
    PageSequence sequence(job_, entry, options, report, write_page);
    thread_.run_in_order(std::bind_front(&PageSequence::next, &sequence), !job_.is_batch);
    if (settings_.is_preview)
        report.forget_losses();
    if (outcome.device.empty())
        outcome.skip = Skip::exists;
    else
        report.warn_of_losses(sequence.name());
    ++job_.files_done;
}

} // namespace clfilter
