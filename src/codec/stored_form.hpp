#pragma once

#include "base/spool.hpp"
#include "codec/codec.hpp"

namespace clfilter {

/// The filtered bands of a page, which wait in a Spool for the picture that they belong to. Each is
/// `add`ed, and then gets its rows.
class WaitingBands : public RowSink {
public:
    static constexpr std::size_t most_held = 1 << 20;

    /// Failures are those of `file`.
    explicit WaitingBands(const AtomicFile& file) : file_(file) {}

    [[nodiscard]] const AtomicFile& file() const { return file_; }
    void add(const Extent& extent) { extents_.push_back(extent); }
    void write(ConstRows rows) override;
    void clear();
    /// Whether there are `count`, and each has one channel of the size and type of `picture`.
    [[nodiscard]] bool suit(const Extent& picture, int count) const;
    void read(int band, int y, Rows row) const;

private:
    const AtomicFile& file_;
    std::vector<Extent> extents_;
    Spool spool_{most_held};
};

/// Brings the rows of a picture into the form that an encoder takes for a Page.
class StoredForm {
public:
    /// The `given` samples hold numbers of `given_number`. With `two_levels`, every pixel becomes
    /// black or white.
    StoredForm(PixelFormat given, Scalar given_number, const Page& page, bool two_levels,
               const WaitingBands& bands);

    /// Whether the rows have that form already.
    [[nodiscard]] bool is_given() const { return is_given_; }
    /// Takes the next row. The result lasts until the next call.
    ConstRows of(ConstRows row, Clipping& clipping);

private:
    /// `converted` is a row of the stored format. The result is in it, or in `numbers_`.
    std::span<const std::uint8_t> numbers_of(ConstRows row, PixelFormat given, Image& converted,
                                             Clipping& clipping);
    /// The same for Codes, which keep their numbers in any type.
    std::span<const std::uint8_t> codes_of(std::span<const std::uint8_t> row);
    void make_two_levels();

    PixelFormat given_;
    Scalar given_number_;
    bool has_codes_;
    bool has_one_bit_codes_;
    Scalar number_;
    bool two_levels_;
    const WaitingBands& bands_;
    int band_count_;
    int bands_before_alpha_;
    bool is_given_;
    int y_ = 0;
    Image row_;
    Image given_band_;
    Image band_;
    Bytes numbers_;
    Bytes interleaved_;
};

} // namespace clfilter
