#include "pipeline/file_job.hpp"

#include "base/text.hpp"
#include "pipeline/output_conflicts.hpp"
#include "pipeline/output_names.hpp"
#include "pipeline/page_sequence.hpp"

namespace clfilter {

void FileRunner::run(const Entry& entry, FileOutcome& outcome) {
    FileReport report(reporter_, settings_.write.strip, outcome.warnings);
    if (!state_.journals) {
        convert(entry, report, nullptr, false, outcome);
        return;
    }
    const Replacement replacement(state_.journals->of(entry.path), entry.path,
                                  [&] { pages_.give_up_memory(); });
    if (replacement.is_done_already()) {
        AtomicFile::clear_abandoned(entry.path);
        outcome.skip = Skip::replaced;
        ++state_.done_already;
    } else if (!convert(entry, report, &replacement, !settings_.write.depth, outcome)) {
        convert(entry, report, &replacement, false, outcome);
    }
}

ReadOptions FileRunner::begin_file(const Entry& entry) {
    ReadOptions options = settings_.read_for(entry.output);
    if (state_.is_batch) {
        pages_.workplace().begin_file();
        options.limits.before_header_grows = [this](std::size_t bytes) {
            pages_.workplace().make_room_for_header(bytes);
        };
    }
    return options;
}

bool FileRunner::convert(const Entry& entry, FileReport& report, const Replacement* replacement,
                         bool may_stay_bilevel, FileOutcome& outcome) {
    ImageReader reader(entry.path, begin_file(entry), report);
    const std::string& name = reader.file().name();
    const FileFormat* copied = settings_.copied_format(entry.output, reader);
    const FileFormat& format = copied ? *copied : settings_.format_for(entry.output, reader);
    if (!copied && (!format.holds_pages || !reader.format().holds_pages))
        reader.expect_one_page();

    Outputs outputs(entry.output, format, settings_, report, reader.pages());
    outputs.replacement = replacement;
    FileOutcome done;
    if (copied)
        pages_.copy(reader, outputs, done);
    if (replacement)
        Replacement::report_losses(outputs.main().writer.file(), report);
    try {
        for (int page = 0; page < reader.pages() && !copied; ++page) {
            if (page > 0)
                reader.turn_to(page);
            pages_.run(reader, outputs, done, may_stay_bilevel);
        }
    } catch (const NotBilevel&) {
        return false;
    }
    outputs.check_losses(name);
    outputs.commit(&state_.written);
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
    FileReport report(reporter_, settings_.write.strip, outcome.warnings);
    ReadOptions options = begin_file(entry);
    options.pages_apart = true;
    PageSequence sequence(entry.path, options, report);
    sequence.for_each([&](ImageReader& reader, int number) {
        const std::vector<std::string> names =
            names_for(page_name(entry.unnumbered, number), settings_.savings);
        if (skips_existing && all_exist(names))
            return;
        for (const std::string& name : names)
            if (is_same_file(entry.path, name))
                throw Error(Fault::file, About{printable(name)}, "the output is the input");
        Outputs outputs(names[0], settings_.format_for(entry.output, reader), settings_, report);
        pages_.run(reader, outputs, outcome);
        outputs.commit();
        outcome.saved.insert(outcome.saved.end(),
                             names.begin() + (names[0] == entry.output ? 1 : 0), names.end());
    });
    if (outcome.device.empty())
        outcome.skip = Skip::exists;
    else
        report.warn_of_losses(sequence.name());
    ++state_.written;
}

} // namespace clfilter
