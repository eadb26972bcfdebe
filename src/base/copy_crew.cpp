#include "base/copy_crew.hpp"

#include "base/os/limits.hpp"
#include "base/os/subprocess.hpp"
#include "base/sizes.hpp"
#include "base/stopwatch.hpp"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace clfilter {
namespace {

constexpr int most_helpers = 15;
/// What a thread takes at a time. It is not worth waking one for less.
constexpr std::size_t band_bytes = 64 * kibibyte;

class CopyCrew {
public:
    using Copy = std::function<void(int, int)>;

    /// Never destroyed, since its helpers never end.
    static CopyCrew& instance() {
        static auto* const crew = new CopyCrew;
        return *crew;
    }

    /// False if it is at work for another thread.
    bool try_run(int rows, int band_rows, int helpers, const Copy& copy) {
        // A fork has none of the helpers, and may have got the lock while it was held.
        if (process_ != own_process_id() || is_taken_.exchange(true))
            return false;
        hire(helpers);
        helpers = std::min(helpers, hired_);
        Task task{copy, rows, band_rows};
        std::fegetenv(&task.float_modes);
        offer(&task, helpers);
        for (int i = 0; i < helpers; ++i)
            offered_.notify_one();
        task.work();
        offer(nullptr, 0);
        await_helpers();
        is_taken_ = false;
        return true;
    }

private:
    struct Task {
        const Copy& copy;
        int rows = 0;
        int band_rows = 0;
        std::fenv_t float_modes{}; ///< The caller's, since a copy may round.
        std::atomic<int> next = 0;

        void work() noexcept {
            for (int first = 0; (first = next.fetch_add(band_rows)) < rows;)
                copy(first, std::min(first + band_rows, rows));
        }
    };

    void offer(Task* task, int places) {
        const std::lock_guard lock(mutex_);
        task_ = task;
        places_ = places;
    }

    /// Each is at its last band, which ends sooner than a sleep would, unless it has lost its core.
    void await_helpers() {
        constexpr double patience_ms = 0.05;
        for (const Stopwatch watch; at_work_ > 0 && watch.ms() < patience_ms;) {
        }
        if (at_work_ == 0)
            return;
        std::unique_lock lock(mutex_);
        done_.wait(lock, [&] { return at_work_ == 0; });
    }

    /// Under a limit, the driver and its compiler may need all that is left.
    void hire(int helpers) {
        constexpr int ample_threads = 256;
        if (hired_ >= helpers || is_limited_)
            return;
        is_limited_ = true;
        try {
            if (free_address_space() || startable_threads(ample_threads) < ample_threads)
                return;
            for (; hired_ < helpers; ++hired_)
                std::thread([this] { help(); }).detach();
            is_limited_ = false;
        } catch (const std::exception&) {
            return; // Those that there are will do.
        }
    }

    [[noreturn]] void help() {
        for (std::unique_lock lock(mutex_);;) {
            offered_.wait(lock, [&] { return places_ > 0; });
            --places_;
            ++at_work_;
            Task& task = *task_;
            lock.unlock();
            std::fesetenv(&task.float_modes);
            task.work();
            lock.lock();
            if (--at_work_ == 0)
                done_.notify_one();
        }
    }

    int process_ = own_process_id();
    std::atomic<bool> is_taken_ = false; ///< The thread that sets it owns the next two.
    int hired_ = 0;
    bool is_limited_ = false;
    std::mutex mutex_;
    std::condition_variable offered_;
    std::condition_variable done_;
    Task* task_ = nullptr;
    int places_ = 0;
    std::atomic<int> at_work_ = 0;
};

} // namespace

void share_copy(int rows, std::size_t row_bytes, int threads,
                const std::function<void(int, int)>& copy) {
    const auto shares = std::min<std::size_t>(rows, rows * row_bytes / band_bytes);
    const int helpers = std::min({most_helpers, threads - 1, static_cast<int>(shares) - 1});
    if (helpers <= 0 ||
        !CopyCrew::instance().try_run(rows, static_cast<int>(divide_up(band_bytes, row_bytes)),
                                      helpers, copy))
        copy(0, rows);
}

} // namespace clfilter
