#include "runtime/page_thread.hpp"

#include "base/sizes.hpp"

namespace clfilter {

void PageThread::serve(Pool& pool, const NextTask& next, const std::function<void()>& before) {
    const auto source = [&](const Pool::WhileWaiting& while_waiting) -> Pool::Task {
        PageTask task = next(while_waiting);
        if (!task)
            return {};
        return [&, task = std::move(task)](const Pool::Turn& turn) {
            turn_ = &turn;
            before();
            task(*this);
        };
    };
    pool.serve(source, [this] { pages_.give_up_memory(); });
    turn_ = nullptr;
}

void PageThread::run_in_order(const NextTask& next, bool spreads) {
    Pool pool(job_.call);
    int others = 0;
    serve(pool, next, [&] {
        if (turn_->number == 1 && spreads) {
            others = job_.resources.get().capacity->jobs() - 1;
            if (others > 0)
                job_.runtime.owner().tune_heap(ProcessOwner::Heap::quick);
            pool.add_threads(others, [&] {
                PageThread other(job_);
                other.serve(pool, next, [&] { other.use_one_core(true); });
            });
        }
        use_one_core(others > 0);
    });
    if (others > 0)
        pages_.give_up_memory();
    use_one_core(false);
    pool.finish();
}

void PageThread::use_one_core(bool only_one) {
    settings_.overlap = job_.settings.overlap && !only_one;
    settings_.read.threads = only_one ? 1 : job_.settings.read.threads;
    settings_.write.threads = only_one ? 1 : job_.settings.write.threads;
}

void PageThread::work_alone() {
    wait_for_turn();
    use_one_core(false);
}

void PageThread::append(ImageReader& reader, Outputs& outputs, FileOutcome& outcome,
                        bool may_stay_bilevel) {
    // Larger results would fill the folder for temporary files while they wait.
    constexpr std::size_t largest_early_page = 128 * mebibyte;
    const Extent& page = reader.extent();
    if (reader.band() || page.row_bytes() * page.height > largest_early_page)
        work_alone();
    pages_.run(reader, outputs, outcome, {may_stay_bilevel, turn_});
}

} // namespace clfilter
