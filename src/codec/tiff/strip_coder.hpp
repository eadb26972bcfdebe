#pragma once

#include "codec/deflate/piece_queue.hpp"

#include <vector>

namespace clfilter {

/// How a TIFF's strips and tiles are deflated.
struct StripCoder {
    int compression = 1; ///< As in WriteOptions.
    std::size_t row_bytes = 0;
    std::size_t sample_bytes = 1;
    /// The samples of a pixel, or 0 if they are not stored as differences.
    std::size_t predicted_samples = 0;

    /// `strip` is whole rows. It may be called from any thread.
    [[nodiscard]] Piece compress(std::vector<std::uint8_t> strip) const;
    /// False unless `stream` is a sound zlib stream that fills `strip` exactly.
    [[nodiscard]] bool expand(std::string_view stream, std::span<std::uint8_t> strip) const;
};

} // namespace clfilter
