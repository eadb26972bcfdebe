#include "codec/stored_form.hpp"

#include "base/bytes.hpp"
#include "image/convert.hpp"

#include <algorithm>
#include <cstring>

namespace clfilter {

void WaitingBands::write(ConstRows rows) {
    for (int y = 0; y < rows.count; ++y)
        if (!spool_.append(text_of(rows[y])))
            file_.fail("no temporary copy of its bands can be made: " + system_cause());
}

void WaitingBands::clear() {
    extents_.clear();
    spool_ = Spool(most_held);
}

bool WaitingBands::suit(const Extent& picture, int count) const {
    return std::ranges::count(extents_, picture.with_channels(1)) == count;
}

void WaitingBands::read(int band, int y, Rows row) const {
    const auto index = static_cast<std::uint64_t>(band) * extents_[0].height + y;
    if (spool_.read_at(index * row.row_bytes, row.data, row.row_bytes) < 0)
        file_.fail(system_cause());
}

StoredForm::StoredForm(PixelFormat given, Scalar given_number, const Page& page, bool two_levels,
                       const WaitingBands& bands)
    : given_(given), given_number_(given_number), has_codes_(page.metadata.codes != nullptr),
      has_one_bit_codes_(has_codes_ && page.bilevel), number_(page.number), two_levels_(two_levels),
      bands_(bands), band_count_(page.metadata.bands),
      bands_before_alpha_(page.metadata.bands_before_alpha),
      is_given_(page.extent.format == given && number_ == given_number && !two_levels &&
                !has_one_bit_codes_ && band_count_ == 0),
      row_({page.extent.width, 1, page.extent.format}) {
    if (band_count_ == 0)
        return;
    given_band_ = Image(row_.extent().with({1, given.sample}));
    band_ = Image(row_.extent().with_channels(1));
    interleaved_.resize(page.row_bytes());
}

std::span<const std::uint8_t> StoredForm::numbers_of(ConstRows row, PixelFormat given,
                                                     Image& converted, Clipping& clipping) {
    if (has_codes_)
        return codes_of(row[0]);
    convert_rows(row, given, converted.rows(), converted.format(), clipping);
    if (number_ == scalar_for(converted.format().sample))
        return converted.bytes();
    const std::size_t count = converted.extent().row_samples();
    numbers_.resize(count * size_of(number_));
    write_numbers({reinterpret_cast<const float*>(converted.bytes().data()), count}, 1, number_,
                  numbers_.data(), clipping);
    return numbers_;
}

std::span<const std::uint8_t> StoredForm::codes_of(std::span<const std::uint8_t> row) {
    if (given_number_ == number_ && !has_one_bit_codes_)
        return row;
    numbers_.clear();
    for (std::size_t i = 0; i < row.size() / size_of(given_number_); ++i) {
        const Number code = scalar_at(row, i, given_number_);
        const bool is_in_range = has_one_bit_codes_ ? code == 0 || code == 1 : fits(code, number_);
        if (is_in_range)
            append_scalar(numbers_, has_one_bit_codes_ ? 255 * code.real() : code, number_);
        if (!is_in_range || (!has_one_bit_codes_ && scalar_at(numbers_, i, number_) != code))
            bands_.file().fail(
                fmt::format("the class {} does not fit its samples, which are {}",
                            is_real(given_number_) ? fmt::format("{}", code.real()) : code.digits(),
                            has_one_bit_codes_ ? "single bits" : number_type_name(number_)),
                "use a TIFF or an .npy, in the input's depth");
    }
    return numbers_;
}

/// The luma decides, also where the format can store it only as three colours.
void StoredForm::make_two_levels() {
    const PixelFormat format = row_.format();
    const bool is_grey = format == PixelFormat{1, Sample::u8};
    Image grey = is_grey ? std::move(row_) : converted(row_, {1, Sample::u8});
    for (std::uint8_t& sample : grey.bytes())
        sample = sample >= 128 ? 255 : 0;
    row_ = is_grey ? std::move(grey) : converted(grey, format);
}

ConstRows StoredForm::of(ConstRows row, Clipping& clipping) {
    const std::span<const std::uint8_t> picture = numbers_of(row, given_, row_, clipping);
    if (two_levels_) {
        make_two_levels();
        return row_.rows();
    }
    if (band_count_ == 0)
        return {picture.data(), picture.size(), picture.size(), 1};

    const PixelFormat format = row_.format();
    const std::size_t size = size_of(number_);
    const auto place = [&](const std::uint8_t* from, int step, int position) {
        for (std::size_t x = 0; x < static_cast<std::size_t>(row_.width()); ++x)
            std::memcpy(&interleaved_[(x * (format.channels + band_count_) + position) * size],
                        from + x * step * size, size);
    };
    for (int c = 0; c < format.channels; ++c)
        place(&picture[c * size], format.channels,
              c < format.colours() ? c : c + bands_before_alpha_);
    for (int band = 0; band < band_count_; ++band) {
        bands_.read(band, y_, given_band_.rows());
        place(numbers_of(given_band_.rows(), given_band_.format(), band_, clipping).data(), 1,
              band + (band < bands_before_alpha_ ? format.colours() : format.channels));
    }
    ++y_;
    return {interleaved_.data(), interleaved_.size(), interleaved_.size(), 1};
}

} // namespace clfilter
