#pragma once

#include "codec/heif/planes.hpp"
#include "image/pixel_format.hpp"
#include "image/rows.hpp"

namespace clfilter::heif {

/// Splits rows of pixels into planes of full range.
class Splitter : public RowSink {
public:
    /// The matrix must have `luma_weights`, or be the identity with no subsampling.
    Splitter(PixelFormat format, const Sampling& sampling, const Codes& codes);

    void write(ConstRows rows) override;

    /// Call once, after the last row. If the pixels were `interpolated` from chroma of this size,
    /// the blur of that is taken out again, so that it does not grow with each generation.
    const Planes& colours(bool interpolated);
    [[nodiscard]] const std::optional<Planes>& alpha() const { return alpha_; }

private:
    template <typename T>
    void split(const T* pixels);

    PixelFormat format_;
    std::optional<std::array<double, 2>> weights_;
    Planes colours_;
    std::optional<Planes> alpha_;
    std::array<std::vector<float>, 2> chroma_; ///< Not rounded yet.
    int y_ = 0;
};

} // namespace clfilter::heif
