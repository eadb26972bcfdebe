#include "runtime/page_sequence.hpp"

namespace clfilter {

PageTask PageSequence::next(const std::function<void()>& while_waiting) {
    if (!file_) {
        try {
            std::optional<InputFile> frame = frames_.next(while_waiting);
            if (!frame)
                return {};
            if (frames_.number() > 1) // Other threads have the other cores.
                options_.threads = 1;
            file_ = std::make_shared<PageReaders>(
                std::make_unique<ImageReader>(std::move(*frame), options_, reporter_), path_,
                options_, reporter_);
        } catch (const Error& error) {
            throw numbered(error, "frame", frames_.number());
        }
        page_ = 0;
    }
    PageTask task = [this, file = file_, page = page_++, number = number_++,
                     frame = frames_.number()](PageThread& thread) {
        try {
            file->read(page, thread, [&](ImageReader& reader) { use_(thread, reader, number); });
        } catch (const Error& error) {
            throw file->pages() > 1 ? numbered(error, "page", number)
                                    : numbered(error, "frame", frame);
        }
    };
    if (page_ == file_->pages())
        file_.reset();
    return task;
}

} // namespace clfilter
