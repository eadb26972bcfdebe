#include "runtime/page_sequence.hpp"

namespace clfilter {

PageTask PageSequence::next(const std::function<void()>& while_waiting) {
    if (!file_) {
        try {
            std::optional<InputFile> frame = frames_.next(while_waiting);
            if (!frame)
                return {};
            frame->while_waiting({});
            if (frames_.number() > 1) // Other workers have the other cores.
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
                     frame = frames_.number()](PageWorker& worker) {
        try {
            file->read(page, worker, [&](ImageReader& reader) { use_(worker, reader, number); });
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
