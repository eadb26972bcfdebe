#include "runtime/page_worker.hpp"

#include "base/os/limits.hpp"
#include "base/os/machine.hpp"
#include "base/sizes.hpp"

#include <atomic>
#include <thread>

namespace clfilter {

/// What the workers of one `run_in_order` share.
class PageWorker::Pool {
public:
    explicit Pool(const NextTask& next) : next_(next) {}

    /// Takes a task, calls `before`, and does it. False if there was none, or if any has failed.
    bool serve(PageWorker& worker, const std::function<void()>& before) {
        const Turn turn{writing_, taken_++, [&] {
                            worker.pages_.give_up_memory();
                            if (has_failed_)
                                throw Stopped();
                        }};
        worker.turn_ = &turn;
        const bool goes_on = attempt(worker, turn, before);
        worker.turn_ = nullptr;
        return goes_on;
    }

    /// Call when no `serve` is running.
    void throw_failure() const {
        if (failure_)
            std::rethrow_exception(failure_);
    }

private:
    bool attempt(PageWorker& worker, const Turn& turn, const std::function<void()>& before) {
        try {
            if (const PageTask task = take(turn)) {
                before();
                task(worker);
            } else {
                return false;
            }
            turn.wait();
            writing_.pass();
            return true;
        } catch (const Stopped&) {
            return false;
        } catch (...) {
            fail(turn);
            return false;
        }
    }

    PageTask take(const Turn& turn) {
        reading_.wait_for(turn.number, turn.while_waiting);
        try {
            PageTask task = next_(turn.while_waiting);
            task ? reading_.pass() : reading_.stop();
            return task;
        } catch (...) {
            reading_.stop();
            throw;
        }
    }

    /// Keeps the exception that is being handled, unless an earlier task fails too.
    void fail(const Turn& turn) {
        try {
            turn.wait();
        } catch (const Stopped&) {
            return;
        }
        failure_ = std::current_exception();
        has_failed_ = true;
        writing_.stop();
        reading_.stop();
    }

    const NextTask& next_;
    std::atomic<std::size_t> taken_ = 0;
    Turns reading_;
    Turns writing_;
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr failure_;
};

PageWorker::PageWorker(const JobSettings& settings, std::shared_future<JobResources> resources,
                       Reporter& reporter)
    : alone_(settings), settings_(settings), resources_(std::move(resources)), reporter_(reporter),
      pages_(settings_, resources_, reporter) {}

void PageWorker::run_in_order(const NextTask& next, bool spreads) {
    Pool pool(next);
    const auto help = [&] {
        PageWorker other(alone_, resources_, reporter_);
        while (pool.serve(other, [&] { other.share_cores(true); })) {
        }
    };
    {
        std::vector<std::jthread> others;
        const auto start_others = [&] {
            const int workers = resources_.get().capacity->jobs();
            if (workers > 1)
                keep_freed_memory();
            try {
                while (std::ssize(others) + 1 < workers)
                    others.emplace_back(help);
            } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer do it all.
            }
        };
        for (std::size_t done = 0; pool.serve(*this, [&] {
                 if (done == 1 && spreads)
                     start_others();
                 share_cores(!others.empty());
             });)
            ++done;
        if (!others.empty())
            pages_.give_up_memory();
    }
    share_cores(false);
    pool.throw_failure();
}

void PageWorker::share_cores(bool shares) {
    settings_.overlap = alone_.overlap && !shares;
    settings_.read.threads = shares ? 1 : alone_.read.threads;
    settings_.write.threads = shares ? 1 : alone_.write.threads;
}

void PageWorker::work_alone() {
    wait_for_turn();
    share_cores(false);
}

void PageWorker::append(ImageReader& reader, Outputs& outputs, FileOutcome& outcome) {
    // Larger results would fill the folder for temporary files while they wait.
    constexpr std::size_t largest_early_page = 128 * mebibyte;
    const Extent& page = reader.extent();
    if (reader.band() || page.row_bytes() * page.height > largest_early_page)
        work_alone();
    pages_.run(reader, outputs, outcome, {.turn = turn_});
}

} // namespace clfilter
