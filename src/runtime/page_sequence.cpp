#include "runtime/page_sequence.hpp"

#include "runtime/whole_stack.hpp"

namespace clfilter {

PageTask PageSequence::next(const std::function<void()>& while_waiting) {
    if (!file_) {
        try {
            std::optional<InputFile> frame = frames_.next(while_waiting);
            if (!frame)
                return {};
            if (frames_.number() > 1) // Other threads have the other cores.
                options_.threads = 1;
            auto reader = std::make_unique<ImageReader>(std::move(*frame), options_, report_);
            if (is_joined_ || frames_.number() > 1)
                expect_no_stack_of_files(job_.settings, *reader);
            const FileFormat& format = job_.settings.format_for(entry_.output, *reader);
            file_ = ready_pages(job_, std::move(reader), format, report_, while_waiting);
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
