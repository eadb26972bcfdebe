#pragma once

#include "codec/codec.hpp"
#include "codec/frame_gap.hpp"

#include <functional>
#include <optional>
#include <string>

namespace clfilter {

/// Cuts a file or a pipe into the pictures that follow one another in it: binary PNM, PFM, PNG and
/// JPEG. It reads no further than the picture that it gives, so a frame never waits for the next.
/// Only a camera's JPEG does, since its frame includes the previews, records and videos behind it.
/// A file of any other kind is one frame, and so is any file if the options choose a page.
class FrameReader {
public:
    /// `reporter` hears of bytes that belong to no frame.
    FrameReader(const std::string& path, const ReadOptions& options, Reporter& reporter);

    [[nodiscard]] const std::string& name() const { return name_; }
    /// Nothing at the end. A broken frame is given too, for its reader to say what is wrong.
    /// Bytes that stand for a lost frame are an Error. See `InputFile::while_waiting` for `notice`.
    std::optional<InputFile> next(const std::function<void()>& notice = {});
    /// The number, from 1, of the frame that `next` was last called for. It is 0 for a file that is
    /// of no kind that has frames.
    [[nodiscard]] int number() const { return last_ ? number_ : 0; }

private:
    /// The size of a frame, and of the gap behind it.
    struct Spacing {
        std::uint64_t frame = 0;
        std::uint64_t gap = 0;
    };

    /// Drops what stands before the next frame. False if there is none.
    bool find_next();
    /// Whether the gap, which has been dropped, is spaced like the one before it or after it.
    [[nodiscard]] bool is_regular(const FrameGap& gap, Spacing spacing);
    [[nodiscard]] bool is_lost_frame(const FrameGap& gap, Spacing spacing);

    std::optional<InputFile> rest_;
    std::string name_;
    ReadOptions options_;
    Reporter& reporter_;
    int number_ = 0;
    std::optional<FramePicture> last_;
    std::uint64_t last_size_ = 0;    ///< With all that belongs to it.
    std::optional<FrameGap> gap_;    ///< Behind it, if that has been looked at.
    std::optional<Spacing> earlier_; ///< Of the frame before it.
    bool had_stray_bytes_ = false;
};

/// `error`, with the number of the frame or page that it is about, unless that is 0.
Error numbered(const Error& error, std::string_view noun, int number);

} // namespace clfilter
