#include "runtime/page_readers.hpp"

#include "base/sizes.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Between two pages, a reader is outside the memory budget.
constexpr std::size_t largest_idle_reader = 16 * mebibyte;

} // namespace

PageReaders::PageReaders(std::unique_ptr<ImageReader> first, Reporter& reporter)
    : pages_(first->pages()),
      open_(pages_ > 1 || first->options().limits.before_header_grows ? first->opener() : nullptr),
      is_shared_(open_ && first->format().holds_pages && first->memory() <= largest_idle_reader),
      reporter_(reporter) {
    idle_.push_back({std::move(first)});
}

void PageReaders::begin_pass() {
    // Such a reader takes memory in the name of the thread that opened it, which now waits.
    if (open_)
        std::erase_if(idle_, [](const Open& open) {
            return open.reader->options().limits.before_header_grows != nullptr;
        });
}

void PageReaders::read(int page, PageThread& thread, const std::function<void(ImageReader&)>& use) {
    if (pages_ > 1 && !is_shared_)
        thread.work_alone();
    Open open = take(page);
    open.reader->while_waiting(thread.watch_pool());
    if (page > 0 || open.first_unread > 0)
        open.reader->turn_to(page);
    thread.use_statistics(statistics_);
    use(*open.reader);
    open.reader->while_waiting({});
    open.first_unread = page + 1;
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(open));
}

PageReaders::Open PageReaders::take(int page) {
    {
        const std::lock_guard lock(mutex_);
        auto found = std::ranges::find_if(
            idle_, [&](const Open& each) { return each.first_unread <= page; });
        if (found == idle_.end())
            found = idle_.begin();
        if (found != idle_.end()) {
            Open open = std::move(*found);
            idle_.erase(found);
            return open;
        }
    }
    return {open_(reporter_)};
}

} // namespace clfilter
