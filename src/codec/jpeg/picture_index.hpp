#pragma once

#include "base/loss.hpp"

#include <cstdint>
#include <string_view>
#include <vector>

// The index of the pictures that a JPEG file holds one after another (CIPA DC-007).

namespace clfilter {

struct PictureIndex {
    struct Entry {
        std::uint32_t kind = 0;
        std::uint64_t size = 0;
        std::uint64_t offset = 0; ///< In the file.

        [[nodiscard]] bool is_preview() const { return (kind >> 16 & 0xFF) == 1; }
    };

    static constexpr std::size_t most_pictures = 64;

    PictureIndex() = default;
    /// `bytes` begin with the byte-order mark, which lies at `place` in the file.
    explicit PictureIndex(std::string_view bytes, std::uint64_t place = 0);

    Entry first;
    std::vector<Entry> further;
};

/// A whole segment, to stand at `place` in a file that has pictures of these kinds and sizes.
std::string picture_index_segment(const std::vector<PictureIndex::Entry>& entries,
                                  std::uint64_t place);

inline const Loss gain_map_loss{.what = "the HDR gain map"};
inline const Loss further_pictures_loss{
    .what = "the further pictures, such as a second view or a depth map"};
inline bool is_listed_picture(const Loss& loss) {
    return loss == gain_map_loss || loss == further_pictures_loss;
}

} // namespace clfilter
