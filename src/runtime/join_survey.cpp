#include "runtime/join_survey.hpp"

#include "base/text.hpp"
#include "codec/frames.hpp"
#include "codec/image_reader.hpp"
#include "codec/tiff_tags/descriptions.hpp"
#include "runtime/batch_run.hpp"
#include "runtime/pool.hpp"
#include "runtime/whole_stack.hpp"

#include <atomic>
#include <mutex>

namespace clfilter {
namespace {

/// What files must share to become one stack with their axes.
using Form = std::tuple<Extent, Axes, std::optional<Point>, std::string>;

Form form_of(const ImageReader& reader) {
    const TiffTags& tags = reader.metadata().tiff;
    const bool is_imagej =
        !tags.descriptions.empty() && description_kind(tags.descriptions[0]) == Description::imagej;
    return {reader.extent(), reader.stack().file_axes(), tags.resolution,
            is_imagej ? imagej_measures(tags.descriptions[0]) : ""};
}

} // namespace

JoinSurvey::JoinSurvey(const std::vector<Entry>& entries, const JobSettings& settings,
                       const ReadOptions& options, int threads, const Call& call)
    : inputs_(entries.size()) {
    std::mutex mutex;
    Form first;
    const auto add = [&](const Entry& entry, Input& input) {
        if (entry.is_pipe()) {
            const std::lock_guard lock(mutex);
            is_counted_ = are_alike_ = false;
            return;
        }
        Reporter silent;
        FrameReader frames(entry.path, options, silent);
        while (std::optional<InputFile> frame = frames.next()) {
            const ImageReader reader(std::move(*frame), options, silent);
            const Form form = form_of(reader);
            const int pages = result_stack(settings, reader).pages();
            const std::lock_guard lock(mutex);
            if (files_++ == 0)
                first = form;
            // Files that are alike follow one another in time, unless their set says otherwise.
            are_alike_ &= form == first && is_among(reader.stack().elsewhere, {"", "t"});
            if (__builtin_add_overflow(pages_, pages, &pages_))
                reader.file().fail("with it there are too many pages for one file");
            input.pages += pages;
        }
    };
    std::atomic<std::size_t> first_failure = entries.size();
    const auto work = [&](std::size_t i) {
        try {
            if (i < first_failure && entries[i].is_wanted())
                add(entries[i], inputs_[i]);
        } catch (const Error&) {
            inputs_[i].failure = std::current_exception();
            first_failure = i;
        }
    };
    run_for_each(entries.size(), most_jobs(threads, entries), call, [&] { return work; });
}

void JoinSurvey::expect_readable(std::size_t index) const {
    if (inputs_[index].failure)
        std::rethrow_exception(inputs_[index].failure);
}

} // namespace clfilter
