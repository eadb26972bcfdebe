#include "runtime/frame_stream.hpp"

#include "base/controls.hpp"
#include "base/stopwatch.hpp"
#include "codec/formats.hpp"
#include "codec/frames.hpp"
#include "runtime/whole_stack.hpp"

namespace clfilter {
namespace {

/// One input of a stream.
class StreamInput {
public:
    StreamInput(const RunningJob& job, const Entry& entry, bool splits, FileOutcome& outcome)
        : job_(job), entry_(entry), splits_(splits), outcome_(outcome),
          report_(job.call.reporter, job.settings.write.strip, outcome.warnings),
          companions_(job.settings.read_for(entry).companions),
          frames_(entry.path, aimed_at(entry, job.settings.read_for(entry.output)), report_) {}

    PageTask next(const std::function<void()>& while_waiting) {
        std::shared_ptr<InputFile> frame;
        try {
            std::optional<InputFile> found = frames_.next(while_waiting);
            if (!found)
                return {};
            frame = std::make_shared<InputFile>(std::move(*found));
        } catch (const Error& error) {
            throw numbered(error, "frame", frames_.number());
        }
        return [this, frame, number = frames_.number()](PageThread& thread) {
            try {
                filter(std::move(*frame), number > 1, thread);
            } catch (const Error& error) {
                throw numbered(error, "frame", number);
            }
        };
    }

    void finish() {
        report_.warn_of_losses(frames_.name());
        outcome_.ms = watch_.ms();
        ++job_.files_done;
    }

private:
    void filter(InputFile frame, bool follows_another, PageThread& thread) {
        const JobSettings& settings = thread.settings();
        ReadOptions options = settings.read_for(entry_.output);
        options.pages_apart = splits_;
        options.companions = companions_;
        frame.while_waiting(thread.watch_pool());
        auto first = std::make_unique<ImageReader>(std::move(frame), options, report_);
        if (follows_another || job_.is_batch)
            expect_no_stack_of_files(settings, *first);
        const FileFormat& own = settings.format_for(entry_.output, *first);
        const FileFormat& format =
            splits_ && own.is_indexed && !settings.format ? *writable_format("png") : own;
        if (format.holds_pages && splits_)
            throw Error(Fault::usage, "{} files cannot follow one another in a stream", format.name)
                .with_hint("choose another with {}", Control::format);
        const int pages = result_stack(settings, *first).pages();
        if (!splits_ && (job_.is_batch || !first->fits_into(format)))
            first->expect_one_page(pages);
        const bool is_copied = pages == 1 && settings.copied_format(entry_.output, *first);
        const std::shared_ptr<PageReaders> readers = ready_pages(
            job_, std::move(first), format, report_, [&] { thread.pages().give_up_memory(); });
        std::optional<Outputs> outputs;
        FileOutcome done;
        for (int page = 0; page < pages; ++page) {
            if (!outputs)
                outputs.emplace(entry_.output, format, settings, report_, splits_ ? 1 : pages);
            readers->read(page, thread, [&](ImageReader& reader) {
                if (is_copied)
                    thread.pages().copy(reader, *outputs, done);
                else
                    thread.pages().run(reader, *outputs, done);
            });
            if (splits_ || page + 1 == pages) {
                thread.wait_for_turn();
                outputs->commit();
                outputs.reset();
            }
        }
        outcome_.device = done.device;
        outcome_.coders = done.coders;
    }

    const RunningJob& job_;
    const Entry& entry_;
    bool splits_;
    FileOutcome& outcome_; ///< Only the frame whose turn it is changes it.
    FileReport report_;
    std::shared_ptr<const Companions> companions_;
    FrameReader frames_;
    Stopwatch watch_;
};

} // namespace

bool streams_frames(const Entry& entry, const JobSettings& settings) {
    const FileFormat* format = settings.format_for(entry.output);
    return !settings.write.in_place && AtomicFile::names_stream(entry.output) &&
           (!format || !format->holds_pages);
}

void stream_frames(const RunningJob& job, const std::vector<Entry>& entries, bool splits,
                   const std::function<void(const Entry&, const FileOutcome&)>& finished) {
    struct Open {
        Open(const RunningJob& job, const Entry& entry, bool splits)
            : input(job, entry, splits, outcome) {}

        FileOutcome outcome;
        StreamInput input;
    };
    const JobSettings& settings = job.settings;
    // Each frame opens and closes a named pipe, whose reader would take that for the end.
    const auto output = settings.write.stream
                            ? settings.write.stream
                            : std::make_shared<Descriptor>(AtomicFile::open_stream(
                                  std::ranges::find_if(entries, &Entry::is_wanted)->output));
    widen_pipe(output->get());
    auto entry = entries.begin();
    std::shared_ptr<Open> open;
    const auto next = [&](const std::function<void()>& while_waiting) -> PageTask {
        if (entry == entries.end())
            return {};
        entry->expect_listed();
        if (entry->is_wanted()) {
            open = open ? open : std::make_shared<Open>(job, *entry, splits);
            if (PageTask task = open->input.next(while_waiting))
                return [open, task](PageThread& thread) { task(thread); };
        }
        return [&, &ended = *entry++, last = std::exchange(open, nullptr)](PageThread& thread) {
            thread.wait_for_turn();
            if (last)
                last->input.finish();
            finished(ended, last ? last->outcome : FileOutcome{.skip = ended.skip});
        };
    };
    PageThread(job).run_in_order(next, true);
}

} // namespace clfilter
