#include "base/os/machine.hpp"
#include "base/sizes.hpp"
#include "base/spare_blocks.hpp"
#include "base/text.hpp"
#include "frontend/apply_options.hpp"
#include "library/runtimes.hpp"
#include "library/words.hpp"
#include "library/work.hpp"

#include <condition_variable>
#include <thread>

namespace clfilter {
namespace {

/// One job over all inputs, on a thread of its own. Each picture goes straight to its place in its
/// batch, and the job runs only a little ahead of the caller.
class Batches : public ResultSource, ArrayResults, BatchListener {
public:
    Batches(Runtime& runtime, Job job, std::size_t size, bool skips, const Call& call)
        : job_(std::move(job)), size_(size), skips_(skips), call_(call),
          pass_on_stop_(call.stop, [this] { stop_.request_stop(); }),
          thread_([this, &runtime] { work(runtime); }) {}
    ~Batches() override { stop_.request_stop(); }

    std::optional<Result> next() override {
        while (given_ * size_ < count()) {
            Result result = gathered(take());
            if (!result.indices.empty())
                return result;
        }
        return std::nullopt;
    }

private:
    struct Slot {
        std::size_t index = 0;
        std::string error;
        ArrayView view;
        OwnedArray own; ///< If it is unlike the picture that came first.
    };
    struct Batch {
        OwnedArray array;
        std::vector<Slot> slots;
    };

    [[nodiscard]] std::size_t count() const { return job_.selection.given.size(); }

    /// The batches at work beyond the next. One slow picture holds up its batch, so small results
    /// let the other threads go on for longer.
    [[nodiscard]] std::size_t batches_ahead() const {
        constexpr std::size_t most_bytes = 160 * mebibyte;
        const std::size_t jobs = job_.most_device_jobs;
        return std::max<std::size_t>(
            {2, divide_up(jobs, size_) + 1,
             std::min(divide_up(5 * jobs, size_), most_bytes / batch_bytes_)});
    }

    void work(Runtime& runtime) {
        try {
            run_job(runtime, job_, {call_.reporter, stop_.get_token()},
                    {.batch = *this, .arrays = this});
        } catch (...) {
            const std::lock_guard lock(mutex_);
            failure_ = std::current_exception();
            finished_changed_.notify_all();
        }
    }

    /// The caller holds the lock.
    Batch& batch_at(std::size_t place) {
        Batch& batch = open_[place / size_];
        batch.slots.resize(std::min(size_, count() - place / size_ * size_));
        return batch;
    }

    void await_room(const Entry& entry, const std::function<void()>& before_waiting) override {
        const auto has_room = [&] { return entry.number / size_ <= given_ + batches_ahead(); };
        if (has_room())
            return;
        std::unique_lock lock(mutex_);
        // The next batch is mostly taken sooner, and the thread then still has its buffers.
        if (given_changed_.wait_for(lock, stop_.get_token(), std::chrono::seconds(1), has_room))
            return;
        lock.unlock();
        before_waiting();
        lock.lock();
        if (!given_changed_.wait(lock, stop_.get_token(), has_room))
            throw Cancelled();
    }

    ArrayRoom room_for(const Entry& entry, const ArrayForm& form) override {
        const std::size_t place = entry.number;
        const std::lock_guard lock(mutex_);
        Batch& batch = batch_at(place);
        Slot& slot = batch.slots[place % size_];
        const ArrayForm whole = stacked(form, batch.slots.size());
        batch_bytes_ = size_ * form.bytes();
        if (!batch.array.numbers)
            batch.array = {whole, spare_->take(whole.bytes(),
                                               [&] { return allocate_at_once(whole.bytes()); })};
        if (batch.array.form != whole)
            slot.own = OwnedArray::of(form);
        slot.view =
            slot.own.numbers ? slot.own.view() : picture_in(batch.array, form, place % size_);
        return {slot.view};
    }

    void finished(const Entry& entry, const FileOutcome& outcome) override {
        const std::size_t place = entry.number;
        const std::lock_guard lock(mutex_);
        if (place != finished_) // An earlier one has ended the job.
            return;
        Slot& slot = batch_at(place).slots[place % size_];
        slot.index = place;
        slot.error = outcome.error;
        ++finished_;
        if (finished_ % size_ == 0 || finished_ == count())
            finished_changed_.notify_all();
    }

    Batch take() {
        std::unique_lock lock(mutex_);
        const auto is_whole = [&] { return finished_ >= std::min((given_ + 1) * size_, count()); };
        finished_changed_.wait(lock, [&] { return is_whole() || failure_; });
        call_.throw_if_cancelled();
        if (!is_whole())
            std::rethrow_exception(failure_);
        given_changed_.notify_all();
        return std::move(open_.extract(given_++).mapped());
    }

    Result gathered(Batch batch) {
        const std::size_t all = batch.slots.size();
        for (const Slot& slot : batch.slots) {
            if (!slot.error.empty() && !skips_)
                throw Error(Fault::file, "{}", slot.error);
            if (!slot.error.empty())
                call_.reporter.warning(slot.error + "; it is skipped");
        }
        std::erase_if(batch.slots, [](const Slot& slot) { return !slot.error.empty(); });
        Result result{batch.array};
        for (const Slot& slot : batch.slots) {
            expect_alike(batch.slots[0], slot);
            result.indices.push_back(slot.index);
        }
        if (batch.slots.size() == all || batch.slots.empty())
            return result;
        const ArrayForm& form = batch.slots[0].view.form;
        result.array = OwnedArray::of(stacked(form, batch.slots.size()));
        for (std::size_t i = 0; i < batch.slots.size(); ++i)
            batch.slots[i].view.copy_to(picture_in(result.array, form, i));
        return result;
    }

    void expect_alike(const Slot& first, const Slot& other) const {
        const std::vector<Entry>& inputs = job_.selection.given;
        if (other.view.form != first.view.form)
            throw Error(Fault::usage,
                        "the pictures of a batch must be alike, but {} gives {}, and {} gives {}",
                        inputs[first.index].shown(), first.view.form.name(),
                        inputs[other.index].shown(), other.view.form.name())
                .with_hint("make them so, as with the filters rgb, depth:8 and resize:cover=WxH");
    }

    static ArrayForm stacked(ArrayForm form, std::size_t count) {
        form.shape.insert(form.shape.begin(), count);
        return form;
    }
    static ArrayView picture_in(const OwnedArray& batch, const ArrayForm& form, std::size_t place) {
        return ArrayView::packed(form, batch.numbers.get() + place * form.bytes());
    }

    const Job job_;
    const std::size_t size_;
    const bool skips_;
    Call call_;
    /// The memory of batches that the caller has freed. Fresh pages would cost more than the
    /// filters.
    std::shared_ptr<SpareBlocks> spare_ =
        std::make_shared<SpareBlocks>(SpareBlocks::Most{.blocks = 4});
    std::mutex mutex_;
    std::condition_variable_any given_changed_;
    std::condition_variable finished_changed_;
    std::map<std::size_t, Batch> open_;
    std::atomic<std::size_t> given_ = 0; ///< Batches.
    std::atomic<std::size_t> batch_bytes_ = SIZE_MAX;
    std::size_t finished_ = 0; ///< Pictures.
    std::exception_ptr failure_;
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> pass_on_stop_;
    std::jthread thread_;
};

} // namespace

std::unique_ptr<ResultSource> begin_batches(WordList words,
                                            std::span<const clfilter_picture> inputs,
                                            std::size_t size, const Call& call) {
    static constexpr std::array choices{"raise", "skip"};
    ApplyOptions given;
    std::optional<std::uint64_t> first_index;
    std::uint64_t earlier = 0;
    bool skips = false;
    take_chain(words,
               given.chain.options() + given.for_pictures() +
                   Options{given.base_option(), index_option(first_index),
                           integer_option<std::int64_t>("--earlier", "", 0, INT64_MAX, earlier),
                           choice_option<bool>("--errors", "", choices, skips)});
    Job& job = given.job;
    job.destination.arrays = Destination::Arrays::several;
    given.settle_chain();
    // No thread waits for a disk here, so more of them can wait for the device.
    if (job.most_device_jobs > job.jobs)
        job.most_device_jobs *= 3;
    std::string& axes = job.settings.write.axes;
    if (size == 0)
        throw Error(Fault::usage, "a batch must have at least one picture");
    if (!axes.empty() && !axes.starts_with('n'))
        throw Error(Fault::usage, "the --out-axes of a batch must begin with n, as in ncyx");
    axes.erase(0, 1);
    if (inputs.empty())
        return nullptr;
    job.selection.given.reserve(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        Entry& entry = job.selection.given.emplace_back(entry_of(inputs[i], earlier + i));
        entry.number = i;
        if (entry.held || first_index)
            entry.index = first_index.value_or(0) + earlier + i;
    }
    Runtime& runtime = runtime_for(given.engine, job.settings.read.limits.memory);
    return std::make_unique<Batches>(runtime, std::move(job), std::min(size, inputs.size()), skips,
                                     call);
}

} // namespace clfilter
