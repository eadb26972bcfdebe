#include "pipeline/frame_stream.hpp"

#include "base/controls.hpp"
#include "base/machine.hpp"
#include "base/process/limits.hpp"
#include "base/text.hpp"
#include "codec/frames.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace clfilter {
namespace {

/// A worker that has waited for so long lets others have its memory.
constexpr std::chrono::milliseconds patience(200);

/// Ends the work on a frame because an earlier one has failed.
struct Stopped : std::exception {};

/// Lets frames do something in the order of their numbers, from 1.
class Turns {
public:
    void wait_for(int number, const std::function<void()>& notice) {
        std::unique_lock lock(mutex_);
        while (!changed_.wait_for(lock, patience, [&] { return now_ == number || is_stopped_; })) {
            lock.unlock();
            notice();
            lock.lock();
        }
        if (is_stopped_)
            throw Stopped();
    }

    void pass(bool stops = false) {
        const std::lock_guard lock(mutex_);
        ++now_;
        is_stopped_ |= stops;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    int now_ = 1;
    bool is_stopped_ = false;
};

class Stream {
public:
    Stream(const Entry& entry, const JobSettings& settings, bool splits, Reporter& reporter,
           FileOutcome& outcome)
        : entry_(entry), options_(settings.read_for(entry.output)), splits_(splits),
          outcome_(outcome), report_(reporter, settings.write.strip, outcome.warnings),
          frames_(entry.path, options_, report_) {
        options_.pages_apart = splits;
    }

    /// Takes one frame. False if there was none, or it failed.
    bool serve(PageRunner& pages, const JobSettings& settings) {
        const int number = ++taken_;
        const std::function<void()> notice = [&] {
            pages.give_up_memory();
            if (has_failed_)
                throw Stopped();
        };
        try {
            std::optional<InputFile> frame = read(number, notice);
            if (!frame)
                return false;
            filter(std::move(*frame), pages, settings, [&] { writing_.wait_for(number, notice); });
            writing_.pass();
            return true;
        } catch (const Stopped&) {
            return false;
        } catch (...) {
            fail(number, notice);
            return false;
        }
    }

    /// Call when no `serve` is running.
    void finish() {
        try {
            if (failure_)
                std::rethrow_exception(failure_);
        } catch (const Error& error) {
            throw numbered(error, "frame", frames_.number() > 0 ? failed_number_ : 0);
        }
        report_.warn_of_losses(frames_.name());
    }

    /// Waits for the second frame, which the next `serve` takes. False if there is none.
    bool goes_on() {
        try {
            second_ = frames_.next();
            options_.threads = 1;
        } catch (const Error&) {
            failure_ = std::current_exception();
            failed_number_ = 2;
        }
        return second_.has_value();
    }

private:
    std::optional<InputFile> read(int number, const std::function<void()>& notice) {
        reading_.wait_for(number, notice);
        try {
            std::optional<InputFile> frame =
                second_ ? std::exchange(second_, std::nullopt) : frames_.next(notice);
            if (frame)
                frame->while_waiting({});
            reading_.pass(!frame);
            return frame;
        } catch (...) {
            reading_.pass(true);
            throw;
        }
    }

    void filter(InputFile frame, PageRunner& pages, const JobSettings& settings,
                const std::function<void()>& wait_for_turn) {
        ImageReader reader(std::move(frame), options_, report_);
        const FileFormat& format = settings.format_for(entry_.output, reader);
        if (format.holds_pages && splits_)
            throw Error(Fault::usage, "{} files cannot follow one another in a stream", format.name)
                .with_hint("choose another with {}", Control::format);
        FileOutcome done;
        std::optional<Outputs> outputs;
        const bool is_copied = reader.pages() == 1 && settings.copied_format(entry_.output, reader);
        if (!splits_ && (!format.holds_pages || !reader.format().holds_pages))
            reader.expect_one_page();
        for (int page = 0; page < reader.pages(); ++page) {
            if (page > 0)
                reader.turn_to(page);
            if (!outputs)
                outputs.emplace(entry_.output, format, settings, report_,
                                splits_ ? 1 : reader.pages());
            if (is_copied)
                pages.copy(reader, *outputs, done);
            else
                pages.run(reader, *outputs, done);
            if (splits_ || page + 1 == reader.pages()) {
                wait_for_turn();
                outputs->commit();
                outputs.reset();
            }
        }
        outcome_.device = done.device;
        outcome_.coders = done.coders;
    }

    /// Keeps the exception that is being handled, unless an earlier frame fails too.
    void fail(int number, const std::function<void()>& notice) {
        try {
            writing_.wait_for(number, notice);
        } catch (const Stopped&) {
            return;
        }
        failure_ = std::current_exception();
        failed_number_ = number;
        has_failed_ = true;
        writing_.pass(true);
        reading_.pass(true);
    }

    const Entry& entry_;
    ReadOptions options_;
    bool splits_;
    FileOutcome& outcome_; ///< Only the frame whose turn it is to write changes it.
    FileReport report_;
    FrameReader frames_;
    std::optional<InputFile> second_;
    std::atomic<int> taken_ = 0;
    Turns reading_;
    Turns writing_;
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr failure_;
    int failed_number_ = 0;
};

} // namespace

bool streams_frames(const Entry& entry, const JobSettings& settings) {
    const FileFormat* format = settings.format_for(entry.output);
    return !settings.write.in_place && AtomicFile::names_stream(entry.output) &&
           (!format || !format->holds_pages);
}

void stream_frames(const Entry& entry, const JobSettings& settings, bool splits, JobState& state,
                   Reporter& reporter, FileOutcome& outcome) {
    Stream stream(entry, settings, splits, reporter, outcome);
    // Each frame opens and closes a named pipe, whose reader would take that for the end.
    const auto output = settings.write.stream
                            ? settings.write.stream
                            : std::make_shared<Descriptor>(AtomicFile::open_stream(entry.output));
    widen_pipe(output->get());

    // The first frame is mostly the only one, and has all cores to itself.
    std::optional<PageRunner> first(std::in_place, settings, state.workshop, reporter);
    if (stream.serve(*first, settings) && stream.goes_on()) {
        first.reset();
        const int workers = state.workshop.get().capacity->jobs();
        JobSettings shared = settings;
        if (workers > 1) {
            shared.overlap = false;
            shared.write.threads = 1;
            keep_freed_memory();
        }
        const auto work = [&] {
            PageRunner pages(shared, state.workshop, reporter);
            while (stream.serve(pages, shared)) {
            }
        };
        std::vector<std::jthread> others;
        try {
            for (int i = 1; i < workers; ++i)
                others.emplace_back(work);
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer do it all.
        }
        work();
    }
    stream.finish();
    ++state.written;
}

} // namespace clfilter
