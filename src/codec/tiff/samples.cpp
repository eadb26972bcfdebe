#include "codec/tiff/samples.hpp"

#include "base/text.hpp"
#include "codec/sample_choice.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/tiff_tags/descriptions.hpp"
#include "codec/tiff_tags/values.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// In a map or a microscope's file, the numbers matter and not only how they look.
bool holds_measurements(const TiffTags& tags) {
    const auto from_microscope = [](const std::string& text) {
        const Description kind = description_kind(text);
        return kind == Description::imagej || kind == Description::ome;
    };
    return std::ranges::any_of(tags.descriptions, from_microscope) ||
           std::ranges::any_of(tags.values,
                               [](const auto& tag) { return is_geographic(tag.first); });
}

} // namespace

TiffSamples::TiffSamples(TiffHandle& tiff, const InputFile& file, const TiffDirectory& directory,
                         const ReadOptions& options, std::optional<int> band,
                         const std::vector<int>& taken, Metadata& metadata)
    : number_(wide_number(tiff, file)), bits_(tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
      stored_(tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
      planar_(stored_ > 1 &&
              tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
    const int compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    metadata.lossy = compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG;

    choose_model(tiff, file, directory);
    if (number_ && model_ == Model::inverted_grey) {
        model_ = Model::grey;
        metadata.losses.push_back(
            {.what = "the mark that zero is white, since the numbers stay as they are"});
    }
    if (number_ && model_ != Model::grey && model_ != Model::rgb)
        file.fail(
            fmt::format("a TIFF of {} numbers must be grey or RGB", number_type_name(*number_)));
    metadata.number = number_;
    format_ = {used_ > 1 || model_ == Model::palette ? 3 : 1, number_    ? Sample::f32
                                                              : exotic() ? Sample::u8
                                                                         : integer_sample(bits_)};
    if (model_ == Model::palette)
        take_palette(tiff);
    if (!exotic())
        choose_alpha(tiff, directory, metadata.tiff);
    if (model_ == Model::grey || model_ == Model::rgb) {
        const bool is_array = are_all_bands(options.axes, metadata.tiff);
        if (is_array) {
            model_ = Model::grey;
            used_ = format_.channels = 1;
            premultiplied_ = false;
        }
        choose_band(stored_ == 4 && !is_array && taken.empty() ? band.value_or(0) : band, taken,
                    metadata);
    }
    if (model_ == Model::palette && used_ == 1 && options.nodata.source == NoData::Source::file)
        clear_index_ = number_in_text(metadata.tiff, tag::gdal_no_data);
    if (clear_index_)
        format_.channels = 4;
    if (planar_)
        planes_.assign(positions_.begin(), positions_.begin() + used_);
    if (model_ == Model::cmyk || model_ == Model::lab || model_ == Model::icc_lab)
        profile_ =
            ForeignColours::take(metadata.icc, model_ == Model::cmyk ? ForeignColours::Model::cmyk
                                                                     : ForeignColours::Model::lab);
    // tifffile stores booleans so. A fax is a picture, whoever wrote it.
    is_bool_ = bits_ == 1 && stored_ == 1 && model_ != Model::palette &&
               !metadata.tiff.array.empty() && compression != COMPRESSION_CCITTFAX4;
    describe(metadata);
}

std::optional<Codes> TiffSamples::codes() const {
    Codes codes{.type = number_.value_or(scalar_for(integer_sample(bits_))),
                .highest = number_ || bits_ % 8 == 0 ? 0 : (1 << bits_) - 1,
                .palette = stored_palette_,
                .is_inverted = model_ == Model::inverted_grey,
                .is_bool = is_bool_};
    const bool is_plain = (model_ == Model::grey || model_ == Model::rgb) && !premultiplied_;
    if (is_plain ? codes.highest > 0 || codes.is_wide()
                 : stored_ == 1 && (codes.is_inverted || model_ == Model::palette))
        return codes;
    return std::nullopt;
}

void TiffSamples::give_codes() {
    gives_codes_ = true;
    format_ = number_ ? PixelFormat{format_.channels, moved_sample(*number_)}
                      : PixelFormat{1, integer_sample(bits_)};
}

bool TiffSamples::are_all_bands(std::string_view axes, const TiffTags& tags) const {
    if (const std::optional<PageOrder> order = page_order(axes, stored_ > 1))
        return order->samples == 'c';
    if (tags.array.empty() || stored_ != 4 || used_ != 4 || premultiplied_)
        return false;
    const char letter = shape_sample_letter(tags.array, planar_);
    return letter != 0 ? letter != 'S'
                       : !looks_like_alpha(number_.value_or(scalar_for(format_.sample)), planar_);
}

void TiffSamples::choose_band(std::optional<int> band, const std::vector<int>& taken,
                              Metadata& metadata) {
    const int colours = format_.colours();
    metadata.bands = stored_ - used_;
    metadata.bands_before_alpha =
        format_.has_alpha() ? positions_[colours] - colours : metadata.bands;
    const SampleChoice choice(format_, band, metadata, taken);
    format_ = choice.format;
    used_ = format_.channels;
    std::ranges::copy(choice.positions, positions_.begin());
    if (band.value_or(0) > 0) {
        model_ = Model::grey;
        premultiplied_ = false;
    }
}

void TiffSamples::choose_model(TiffHandle& tiff, const InputFile& file,
                               const TiffDirectory& directory) {
    const int compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    int photometric = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    if (!directory.find(TIFFTAG_PHOTOMETRIC) && photometric == 0 && bits_ > 1)
        photometric = stored_ >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;
    if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !planar_ &&
        stored_ == 3) {
        tiff.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        photometric = PHOTOMETRIC_RGB;
    }
    const bool lab = photometric == PHOTOMETRIC_CIELAB || photometric == PHOTOMETRIC_ICCLAB;
    if (photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_MASK ||
        (photometric == PHOTOMETRIC_YCBCR && stored_ == 1)) {
        model_ = Model::grey;
    } else if (photometric == PHOTOMETRIC_MINISWHITE) {
        model_ = Model::inverted_grey;
    } else if (photometric == PHOTOMETRIC_PALETTE) {
        model_ = Model::palette;
    } else if (photometric == PHOTOMETRIC_RGB && stored_ >= 3) {
        model_ = Model::rgb;
        used_ = 3;
    } else if (photometric == PHOTOMETRIC_SEPARATED) {
        if (stored_ < 4 || tiff.field<std::uint16_t>(TIFFTAG_INKSET) == INKSET_MULTIINK)
            file.fail("a TIFF in inks other than CMYK is not supported");
        model_ = Model::cmyk;
        used_ = 4;
    } else if (lab && (bits_ == 8 || bits_ == 16)) {
        model_ = photometric == PHOTOMETRIC_CIELAB ? Model::lab : Model::icc_lab;
        used_ = stored_ >= 3 ? 3 : 1;
    } else if (photometric == PHOTOMETRIC_YCBCR && stored_ >= 3 && bits_ == 8) {
        used_ = 3;
    } else {
        file.fail(fmt::format("a TIFF in colour space {} with {} of {} bits is not supported",
                              photometric, counted(stored_, "sample"), bits_));
    }
}

void TiffSamples::choose_alpha(TiffHandle& tiff, const TiffDirectory& directory,
                               const TiffTags& tags) {
    std::uint16_t extras = 0;
    const std::uint16_t* meanings = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extras, &meanings);
    std::optional<int> alpha;
    for (int i = 0; i < extras && !alpha; ++i) {
        // libtiff pads a list that is too short at its end, so then it covers all extra samples.
        const int position = stored_ - extras + i;
        if (meanings[i] != EXTRASAMPLE_UNSPECIFIED && position >= used_ &&
            !gdal_denies_alpha(tags, position)) {
            alpha = position;
            premultiplied_ = meanings[i] == EXTRASAMPLE_ASSOCALPHA;
        }
    }
    // OpenCV writes RGBA without the tag. In a map or a microscope's file it would be a band.
    if (!alpha && model_ == Model::rgb && stored_ == 4 && !directory.find(TIFFTAG_EXTRASAMPLES) &&
        tags.descriptions.empty() &&
        std::ranges::none_of(directory.entries, is_geographic, &TiffEntry::tag))
        alpha = 3;
    if (alpha) {
        positions_[used_++] = *alpha;
        ++format_.channels;
    }
}

void TiffSamples::describe(Metadata& metadata) const {
    if (model_ == Model::cmyk)
        metadata.losses.push_back(cmyk_inks);
    if (model_ == Model::lab || model_ == Model::icc_lab)
        metadata.losses.push_back({.what = "the Lab colours, which become sRGB"});
    if (stored_ > used_ && metadata.bands == 0 && metadata.tiff.taken_samples.empty())
        metadata.losses.push_back(
            {.what = counted(stored_ - used_, "further band") + " (not marked as alpha)"});
    const auto black_or_white = [](const auto& colour) {
        return colour[0] == colour[1] && colour[0] == colour[2] && colour[0] % 255 == 0;
    };
    metadata.tiff.black_is_zero = bits_ == 1 && model_ == Model::grey;
    metadata.bilevel = bits_ == 1 && stored_ == 1 && !clear_index_ &&
                       std::ranges::all_of(palette_, black_or_white);
    metadata.has_palette = model_ == Model::palette && !metadata.bilevel;
    if (bits_ != format_.bits() && !exotic() && !number_ && !metadata.bilevel &&
        !metadata.has_palette)
        metadata.bits = bits_;
    metadata.tiff.samples = stored_;
    metadata.tiff.planar = planar_;
    metadata.tiff.verbatim =
        (model_ == Model::grey || model_ == Model::rgb) && (number_ || bits_ == format_.bits());
    metadata.tiff.stretched = (model_ == Model::grey || model_ == Model::rgb) && metadata.bits > 0;
    const bool renumbered = model_ == Model::palette || model_ == Model::inverted_grey ||
                            (bits_ != format_.bits() && !exotic() && !number_);
    if (renumbered && bits_ > 1 && holds_measurements(metadata.tiff))
        metadata.losses.push_back(
            {Loss::Kind::showing, "the stored numbers, which become the shades they show"});
}

void TiffSamples::take_palette(TiffHandle& tiff) {
    std::array<const std::uint16_t*, 3> map{};
    tiff.check(TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]) != 0);
    std::uint32_t largest = 0;
    for (int i = 0; i < 1 << bits_; ++i) {
        palette_.push_back({map[0][i], map[1][i], map[2][i]});
        largest = std::max({largest, palette_[i][0], palette_[i][1], palette_[i][2]});
    }
    // Programs widen 8-bit colours by 257, by 256 or, against the standard, not at all.
    const int factor = format_.sample == Sample::u8 && largest <= 255 ? 257 : 1;
    for (int i = 0; i < 1 << bits_; ++i) {
        const auto wide = [&](int c) { return static_cast<std::uint16_t>(map[c][i] * factor); };
        stored_palette_.push_back({wide(0), wide(1), wide(2), Codes::full});
    }
    if (format_.sample == Sample::u8 && largest > 255)
        for (auto& colour : palette_)
            for (std::uint32_t& value : colour)
                value >>= 8;
}

} // namespace clfilter
