#include "base/sizes.hpp"
#include "codec/density.hpp"
#include "codec/heif/builder.hpp"
#include "codec/heif/encoder.hpp"
#include "codec/heif/heif.hpp"
#include "codec/heif/splitter.hpp"
#include "codec/heif/ycbcr.hpp"

#include <cmath>

namespace clfilter::heif {
namespace {

/// The most that AV1 has.
constexpr int deep_bits = 12;

/// libaom's quantizer that gives photographs the structural similarity of a JPEG of this quality.
int quantizer_like_jpeg(int quality) {
    constexpr auto measured = std::to_array<std::pair<int, int>>({{1, 63},
                                                                  {10, 51},
                                                                  {20, 42},
                                                                  {30, 38},
                                                                  {50, 33},
                                                                  {75, 26},
                                                                  {85, 20},
                                                                  {90, 14},
                                                                  {95, 8},
                                                                  {99, 1},
                                                                  {100, 0}});
    const auto* const above =
        std::ranges::find_if(measured.begin() + 1, measured.end() - 1,
                             [&](const auto& point) { return point.first >= quality; });
    const auto [low, coarse] = *(above - 1);
    const auto [high, fine] = *above;
    return fine + (coarse - fine) * (high - quality) / (high - low);
}

int quantizer_for(const Metadata& source, const WriteOptions& options) {
    const int asked = quantizer_like_jpeg(options.quality.value_or(WriteOptions::usual_quality));
    if (!options.keeps_coding() || !source.quantizer)
        return asked;
    // Half the steps of the source, whose own scale is four times as fine as libaom's.
    return std::min(asked, divide_up(*source.quantizer, 8));
}

Sampling sampling_for(const Page& page, const WriteOptions& options) {
    const Metadata& source = page.metadata;
    const PixelFormat format = page.extent.format;
    const int bits = format.sample == Sample::u8           ? 8
                     : source.bits == 10 && !options.depth ? 10
                                                           : deep_bits;
    Sampling sampling{page.extent.width, page.extent.height, bits, format.colours() == 1};
    if (sampling.is_grey || (options.quality == 100 && !options.subsampling))
        return sampling;
    // AV1 has only 4:2:0, 4:2:2 and 4:4:4. For any other, it is the next finer one.
    const auto [across, down] = options.subsampling_for(source);
    sampling.shift_x = across > 1 ? 1 : 0;
    sampling.shift_y = across > 1 && down > 1 ? 1 : 0;
    return sampling;
}

const PngChunk* colour_chunk(const Metadata& metadata, std::string_view type) {
    const auto found = std::ranges::find(metadata.png_colour, type, &PngChunk::type);
    return found == metadata.png_colour.end() ? nullptr : &*found;
}

Codes codes_for(const Metadata& metadata, const Sampling& sampling, bool is_lossless) {
    constexpr int bt2020_primaries = 9;
    Codes codes{.is_full = true};
    if (const PngChunk* stated = colour_chunk(metadata, "cICP")) {
        codes.primaries = static_cast<int>(big_endian(stated->data, 0, 1));
        codes.curve = static_cast<int>(big_endian(stated->data, 1, 1));
    } else if (metadata.icc.empty()) { // sRGB
        codes.primaries = 1;
        codes.curve = 13;
    }
    codes.matrix = is_lossless && !sampling.is_grey && sampling.shift_x == 0 ? matrix::identity
                   : codes.primaries == bt2020_primaries                     ? matrix::bt2020
                                                                             : matrix::bt601;
    return codes;
}

class Writer : public RowWriter {
public:
    Writer(AtomicFile& file, const Page& page, const WriteOptions& options)
        : file_(file), metadata_(page.metadata),
          sampling_(sampling_for(page, options)), effort_{quantizer_for(metadata_, options),
                                                          9 - options.compression / 2},
          codes_(codes_for(metadata_, sampling_, effort_.quantizer == 0)),
          keeps_chroma_(options.keeps_coding() && !options.subsampling),
          splitter_(page.extent.format, sampling_, codes_) {
        require_libaom(file);
    }

    void write(ConstRows rows) override { splitter_.write(rows); }

    void finish() override {
        Item picture{.id = 1, .type = "av01"};
        const std::string_view colours =
            encode(picture, splitter_.colours(keeps_chroma_), codes_, effort_);
        describe_colours(picture);
        describe_pixel_shape(picture);
        builder_.add(picture, colours);
        if (splitter_.alpha()) {
            Item alpha{.id = 2, .type = "av01", .is_hidden = true, .links = {{"auxl", {1}}}};
            const std::string_view data =
                encode(alpha, *splitter_.alpha(), {.is_full = true}, {0, effort_.speed});
            alpha.properties.push_back(builder_.property(
                "auxC", field(0, 4) + "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha" + '\0'));
            builder_.add(alpha, data);
        }
        if (!metadata_.exif.empty())
            builder_.add({.id = 3, .type = "Exif", .is_hidden = true, .links = {{"cdsc", {1}}}},
                         builder_.keep(field(0, 4) + metadata_.exif));
        if (!metadata_.xmp.empty())
            builder_.add({.id = 4,
                          .type = "mime",
                          .content_type = "application/rdf+xml",
                          .is_hidden = true,
                          .links = {{"cdsc", {1}}}},
                         metadata_.xmp);
        file_.write(builder_.file("avif" + field(0, 4) + "avifmif1miaf", picture.id));
    }

private:
    /// Gives `item` the properties of its stream, and returns the data.
    std::string_view encode(Item& item, const Planes& planes, const Codes& codes, Effort effort) {
        Stream stream = encode_av1(file_, planes, codes, effort);
        const Sampling& sampling = planes.sampling();
        item.properties = {
            builder_.property("av1C", stream.settings, true),
            builder_.size_property(sampling.width, sampling.height),
            builder_.property(
                "pixi", field(sampling.planes(), 5) +
                            std::string(sampling.planes(), static_cast<char>(sampling.bits)))};
        return builder_.keep(std::move(stream.data));
    }

    void describe_colours(Item& picture) {
        const auto add = [&](std::string_view type, std::string body) {
            picture.properties.push_back(builder_.property(type, std::move(body)));
        };
        if (!metadata_.icc.empty())
            add("colr", "prof" + metadata_.icc);
        add("colr", "nclx" + field(codes_.primaries, 2) + field(codes_.curve, 2) +
                        field(codes_.matrix, 2) + field(0x80, 1));
        // PNG lists red before green and blue, and counts light finer.
        if (const PngChunk* screen = colour_chunk(metadata_, "mDCV");
            screen && screen->data.size() == 24)
            add("mdcv",
                screen->data.substr(4, 8) + screen->data.substr(0, 4) + screen->data.substr(12));
        if (const PngChunk* light = colour_chunk(metadata_, "cLLI")) {
            const auto level = [&](std::size_t at) {
                return field(std::min(divide_up(big_endian(light->data, at, 4), 10'000U), 0xFFFFU),
                             2);
            };
            add("clli", level(0) + level(4));
        }
    }

    void describe_pixel_shape(Item& picture) {
        const std::optional<Density>& density = metadata_.density;
        if (!density || std::abs(density->y / density->x - 1) < 1e-3)
            return;
        const auto [wide, tall] = nearest_fraction(density->y / density->x, 0xFFFF);
        picture.properties.push_back(builder_.property("pasp", field(wide, 4) + field(tall, 4)));
    }

    AtomicFile& file_;
    Metadata metadata_;
    Sampling sampling_;
    Effort effort_;
    Codes codes_;
    bool keeps_chroma_;
    Splitter splitter_;
    Builder builder_;
};

} // namespace
} // namespace clfilter::heif

namespace clfilter {

FileFormat with_avif_writer(FileFormat format) {
    format.writer = make_writer<heif::Writer>;
    format.stores = [](PixelFormat given) {
        return PixelFormat{given.channels, integer_sample(given.bits())};
    };
    format.most_bits = heif::deep_bits;
    format.longest_side = 16384;
    format.holds_profile = format.takes_quality = format.takes_subsampling = true;
    format.holds = {.exif_and_xmp = true, .colour_codes = true};
    format.keeps_bits = true;
    // libaom keeps several padded frames, and tables for each block.
    format.writer_memory = [](const Extent& extent, const WriteOptions&) {
        constexpr std::size_t padding = 320;
        const PixelFormat held{std::max(extent.format.channels, 3), extent.format.sample};
        return 32 * mebibyte + std::size_t{24} * held.pixel_bytes() * (extent.width + padding) *
                                   (extent.height + padding);
    };
    return format;
}

} // namespace clfilter
