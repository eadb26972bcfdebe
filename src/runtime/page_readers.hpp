#pragma once

#include "runtime/page_thread.hpp"

namespace clfilter {

/// The pages of one file, for the tasks of a pool. A stack on a disk is opened once more for each
/// thread that needs it. The pages of a pipe or an animation are read in turn.
class PageReaders {
public:
    /// `first` has opened `path` with these `options`. `reporter` must outlive this.
    PageReaders(std::unique_ptr<ImageReader> first, const std::string& path, ReadOptions options,
                Reporter& reporter);

    [[nodiscard]] int pages() const { return pages_; }
    /// Calls `use` with a reader at `page`, which counts from 0. Each page can be used once.
    void read(int page, PageThread& thread, const std::function<void(ImageReader&)>& use);

private:
    struct Open {
        std::unique_ptr<ImageReader> reader;
        int first_unread = 0;
    };

    Open take(int page);

    int pages_;
    std::string path_; ///< Empty unless it is opened again.
    ReadOptions options_;
    Reporter& reporter_;
    std::mutex mutex_;
    std::vector<Open> idle_;
};

} // namespace clfilter
