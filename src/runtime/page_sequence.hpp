#pragma once

#include "codec/frames.hpp"
#include "runtime/page_readers.hpp"

namespace clfilter {

/// All pictures of an input, whether they are the pages of one file or frames that follow one
/// another, as tasks for a pool. It must outlive them.
class PageSequence {
public:
    /// `number` counts from 1, through the whole input.
    using Use = std::function<void(PageThread& thread, ImageReader& reader, int number)>;

    PageSequence(const std::string& path, const ReadOptions& options, Reporter& reporter, Use use)
        : path_(path), frames_(path, options, reporter), options_(options), reporter_(reporter),
          use_(std::move(use)), number_(std::max(options.page, 1)) {}

    [[nodiscard]] const std::string& name() const { return frames_.name(); }
    /// A NextTask. Its Errors and those of the tasks say which page or frame they are about.
    PageTask next(const std::function<void()>& while_waiting);

private:
    std::string path_;
    FrameReader frames_;
    ReadOptions options_;
    Reporter& reporter_;
    Use use_;
    int number_;
    std::shared_ptr<PageReaders> file_; ///< The current frame, unless all its pages are given out.
    int page_ = 0;                      ///< The next one in it.
};

} // namespace clfilter
