#pragma once

#include "codec/codec.hpp"

// The ways in which a PDF holds a picture's samples.

namespace clfilter::pdf {

class Coder : public RowSink {
public:
    using Write = std::function<void(std::string_view)>;

    /// What the picture's dictionary must say of its stream: the depth, the filter and its
    /// settings.
    [[nodiscard]] virtual std::string entries() const = 0;
    virtual void finish() = 0;
};

// Each takes rows of `extent`, which has no alpha, and writes nothing before the first.

/// Of grey that is only black and white.
std::unique_ptr<Coder> fax_coder(const Extent& extent, Coder::Write write);
std::unique_ptr<Coder> deflate_coder(const Extent& extent, const WriteOptions& options,
                                     Coder::Write write);
/// It rounds 16 bits to 8.
std::unique_ptr<Coder> jpeg_coder(const Extent& extent, const Metadata& source,
                                  const WriteOptions& options, Coder::Write write);

} // namespace clfilter::pdf
