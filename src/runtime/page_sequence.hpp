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

    /// If it is `joined`, other inputs go to the same output.
    PageSequence(const RunningJob& job, const Entry& entry, const ReadOptions& options,
                 FileReport& report, Use use, bool joined = false)
        : job_(job), entry_(entry), frames_(entry.path, options, report), options_(options),
          report_(report), use_(std::move(use)), is_joined_(joined),
          number_(std::max(options.page, 1)) {}

    [[nodiscard]] const std::string& name() const { return frames_.name(); }
    /// A NextTask. Its Errors and those of the tasks say which page or frame they are about.
    PageTask next(const std::function<void()>& while_waiting);

private:
    const RunningJob& job_;
    const Entry& entry_;
    FrameReader frames_;
    ReadOptions options_;
    FileReport& report_;
    Use use_;
    bool is_joined_;
    int number_;
    std::shared_ptr<PageReaders> file_; ///< The current frame, unless all its pages are given out.
    int page_ = 0;                      ///< The next one in it.
};

} // namespace clfilter
