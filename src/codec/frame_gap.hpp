#pragma once

#include "codec/jpeg/outline.hpp"

#include <algorithm>
#include <optional>

// What stands between one picture of a stream and the next.

namespace clfilter {

inline constexpr std::size_t frame_signature_size = 3;

/// Whether `bytes` begin as a PNM, PFM, PNG or JPEG does.
bool begins_frame(std::string_view bytes);

/// What is known of the picture before a gap.
struct FramePicture {
    std::uint64_t size = 0; ///< In bytes.
    std::optional<JpegOutline> jpeg;
    bool is_raw = false;         ///< Plain samples, whose end only the header tells.
    bool repeats_header = false; ///< Among those samples.

    [[nodiscard]] bool is_photo() const { return jpeg && jpeg->is_photo(); }
    /// Whether a picture like it would fit in so many bytes.
    [[nodiscard]] bool could_fill(std::uint64_t bytes) const {
        return bytes >= std::max<std::uint64_t>(size / 2, 16);
    }
};

struct FrameGap {
    /// What it holds of a picture that has lost its signature.
    enum class Remains { none, ending, header };

    std::uint64_t begin = 0; ///< Past the pictures, videos and records that belong to the picture.
    std::uint64_t end = 0;   ///< At the next picture, or at the end of the file.
    bool has_next = false;
    bool is_blank = true; ///< It holds only padding, or nothing.
    Remains remains = Remains::none;
};

/// Reads on from `offset`, where `picture` has ended, to the start of the next.
FrameGap gap_after(InputFile& file, std::uint64_t offset, const FramePicture& picture);

} // namespace clfilter
