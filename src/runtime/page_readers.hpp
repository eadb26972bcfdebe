#pragma once

#include "runtime/page_thread.hpp"

namespace clfilter {

/// The pages of one file, for the tasks of a pool. A stack on a disk is opened once more for each
/// thread that needs it. The pages of a pipe or an animation are read in turn.
class PageReaders {
public:
    /// `reporter` must outlive this.
    PageReaders(std::unique_ptr<ImageReader> first, Reporter& reporter);

    [[nodiscard]] int pages() const { return pages_; }
    /// The reader at the first page, until a pass begins.
    [[nodiscard]] const ImageReader& first() const { return *idle_.at(0).reader; }
    /// Call before a pass that another may follow.
    void begin_pass();
    /// They go with each page.
    void set_statistics(std::shared_ptr<const StackStatistics> statistics) {
        statistics_ = std::move(statistics);
    }
    /// Calls `use` with a reader at `page`, which counts from 0.
    void read(int page, PageThread& thread, const std::function<void(ImageReader&)>& use);

private:
    struct Open {
        std::unique_ptr<ImageReader> reader;
        int first_unread = 0;
    };

    Open take(int page);

    int pages_;
    ImageReader::Opener open_;
    bool is_shared_; ///< Whether each thread has a reader of its own.
    Reporter& reporter_;
    std::shared_ptr<const StackStatistics> statistics_;
    std::mutex mutex_;
    std::vector<Open> idle_;
};

} // namespace clfilter
