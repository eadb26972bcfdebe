#include "base/bytes.hpp"
#include "codec/deflate/deflate.hpp"
#include "codec/density.hpp"
#include "codec/photoshop.hpp"
#include "codec/png/png.hpp"
#include "codec/png/text.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

std::string density_data(const Density& density) {
    const auto four_bytes = [](double value) {
        return number_bytes(std::llround(std::clamp(value, 1.0, 2e9)), 4, Endian::big);
    };
    if (density.per_inch)
        return four_bytes(density.x * inches_a_metre) + four_bytes(density.y * inches_a_metre) +
               '\1';
    if (density.x == std::round(density.x) && density.y == std::round(density.y))
        return four_bytes(density.x) + four_bytes(density.y) + '\0';
    const auto [x, y] = nearest_fraction(density.x / density.y, 1'000'000);
    return four_bytes(x) + four_bytes(y) + '\0';
}

/// From 16-bit RGB to the samples of the page.
std::string background_data(std::string_view rgb, const Page& page) {
    const int depth = page.bits();
    const auto sample = [&](std::size_t c) { return big_endian(rgb, 2 * c, 2); };
    const auto stored = [&](std::uint32_t value) {
        return number_bytes(value >> (16 - depth), 2, Endian::big);
    };
    if (page.has_palette()) {
        const std::vector<Codes::Colour>& palette = page.metadata.codes->palette;
        const auto found = std::ranges::find_if(palette, [&](const Codes::Colour& colour) {
            return colour[0] == sample(0) && colour[1] == sample(1) && colour[2] == sample(2);
        });
        return {static_cast<char>(found == palette.end() ? 0 : found - palette.begin())};
    }
    if (page.extent.format.colours() == 1)
        return stored((299 * sample(0) + 587 * sample(1) + 114 * sample(2)) / 1000);
    return stored(sample(0)) + stored(sample(1)) + stored(sample(2));
}

std::string palette_chunks(const Codes& codes) {
    std::string colours;
    std::string alphas;
    for (const Codes::Colour& colour : codes.palette)
        for (std::size_t c = 0; c < colour.size(); ++c)
            (c < 3 ? colours : alphas) += static_cast<char>(colour[c] >> 8);
    alphas.erase(alphas.find_last_not_of('\xFF') + 1);
    return png_chunk("PLTE", colours) + (alphas.empty() ? "" : png_chunk("tRNS", alphas));
}

} // namespace

std::string png_metadata_chunks(const Page& page) {
    const Metadata& metadata = page.metadata;
    std::string chunks;
    const auto add = [&](const PngChunk& chunk) { chunks += png_chunk(chunk.type, chunk.data); };
    std::ranges::for_each(metadata.png_colour, add);
    if (!metadata.icc.empty())
        add({"iCCP", "ICC profile" + std::string(2, '\0') + deflate_whole(metadata.icc)});
    if (page.has_palette())
        chunks += palette_chunks(*metadata.codes);
    if (metadata.density)
        add({"pHYs", density_data(*metadata.density)});
    for (const auto& [type, data] : metadata.png_other)
        add({type, type == "bKGD" ? background_data(data, page) : data});
    if (!metadata.exif.empty())
        add({"eXIf", metadata.exif});
    if (!metadata.xmp.empty())
        add({"iTXt", std::string(png_xmp_keyword) + std::string(5, '\0') + metadata.xmp});
    if (!metadata.iptc.empty())
        add(raw_profile_chunk("iptc", iptc_resource(metadata.iptc)));
    if (photoshop_has_content(metadata.photoshop))
        add(raw_profile_chunk("8bim", metadata.photoshop));
    std::ranges::for_each(metadata.png_text, add);
    return chunks;
}

} // namespace clfilter
