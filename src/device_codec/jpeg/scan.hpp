#pragma once

#include "device_codec/jpeg/frame.hpp"

// The host's part of the coding: tables in the forms that the kernels use, and the markers and
// stuffed zeros that a file has among its coded bits.

namespace clfilter::device_jpeg {

/// Makes the `Scan` that is uploaded for a file.
class ScanUpload {
public:
    /// It reads nothing yet. A piece has up to `piece_bytes`, and the kernels can carry a state
    /// across `reach` pieces at most.
    ScanUpload(JpegScan scan, int piece_bytes, int reach);

    [[nodiscard]] const Frame& frame() const { return frame_; }
    /// At least its pieces, and its bytes.
    [[nodiscard]] int capacity() const { return capacity_; }
    [[nodiscard]] std::size_t bytes() const;

    /// Fills `bytes()` zeros. NeedsHostDecoder if a table is unsound, a marker is not where it
    /// should be, or it is plain that the pieces would not synchronize.
    void fill(std::span<std::uint8_t> upload) const;

private:
    [[nodiscard]] std::size_t bits_at() const;

    JpegScan scan_;
    Frame frame_;
    int piece_bytes_;
    int reach_;
    int interval_blocks_;
    int intervals_;
    int capacity_;
};

Codebook codebook_of(const JpegCoding& coding);

} // namespace clfilter::device_jpeg
