#include "runtime/page_readers.hpp"

#include "base/sizes.hpp"

#include <algorithm>
#include <filesystem>

namespace clfilter {

PageReaders::PageReaders(std::unique_ptr<ImageReader> first, const std::string& path,
                         ReadOptions options, Reporter& reporter)
    : pages_(first->pages()), options_(std::move(options)), reporter_(reporter) {
    // Between two pages, a reader is outside the memory budget.
    constexpr std::size_t largest_idle_reader = 16 * mebibyte;
    if (std::error_code unknown;
        pages_ > 1 && first->format().holds_pages && first->memory() <= largest_idle_reader &&
        path != standard_stream && std::filesystem::is_regular_file(path, unknown))
        path_ = path;
    idle_.push_back({std::move(first)});
}

void PageReaders::read(int page, PageThread& thread, const std::function<void(ImageReader&)>& use) {
    if (pages_ > 1 && path_.empty())
        thread.work_alone();
    Open open = take(page);
    open.reader->while_waiting(thread.watch_pool());
    if (page > 0)
        open.reader->turn_to(page);
    use(*open.reader);
    open.first_unread = page + 1;
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(open));
}

PageReaders::Open PageReaders::take(int page) {
    {
        const std::lock_guard lock(mutex_);
        const auto found = std::ranges::find_if(
            idle_, [&](const Open& each) { return each.first_unread <= page; });
        if (found != idle_.end()) {
            Open open = std::move(*found);
            idle_.erase(found);
            return open;
        }
    }
    auto reader = std::make_unique<ImageReader>(path_, options_, reporter_);
    if (reader->pages() != pages_)
        reader->file().fail("it changed while it was read");
    return {std::move(reader)};
}

} // namespace clfilter
