#include "codec/png/metadata.hpp"

#include "base/text.hpp"
#include "codec/deflate/deflate.hpp"
#include "codec/density.hpp"
#include "codec/exif.hpp"
#include "codec/jpeg/markers.hpp"
#include "codec/metadata_size.hpp"
#include "codec/photoshop.hpp"
#include "codec/png/text.hpp"
#include "codec/thumbnails.hpp"
#include "codec/xmp/xmp.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

std::optional<Density> density_of(std::string_view data) {
    const bool per_metre = big_endian(data, 8, 1) == 1;
    bool metric = false;
    const auto dots = [&](std::size_t at) -> double {
        const double stored = big_endian(data, at, 4);
        if (!per_metre)
            return stored;
        // 300 dpi is stored as 11811 a metre, and should not come back as 299.9994.
        const double whole = std::round(stored / inches_a_metre);
        if (std::round(whole * inches_a_metre) == stored)
            return whole;
        metric |= std::fmod(stored, 100) == 0;
        return stored / inches_a_metre;
    };
    const double x = dots(0);
    const double y = dots(4);
    // 1 by 1 without a unit is what programs write when they know nothing.
    if (x > 0 && y > 0 && (per_metre || x != 1 || y != 1))
        return Density{x, y, per_metre, metric};
    return std::nullopt;
}

/// ImageMagick repeats EXIF's fields as text, where they would not be updated.
bool is_stale_copy(std::string_view keyword, bool has_exif) {
    constexpr std::array words{"Orientation", "Dimension", "Resolution", "ImageWidth",
                               "ImageLength", "thumbnail", "Subject",    "MakerNote"};
    const auto has = [&](const char* word) { return contains(keyword, word); };
    return keyword.starts_with("exif:") && (has_exif || std::ranges::any_of(words, has));
}

/// It also lists how a TIFF source was coded, and repeats the names in a profile.
bool is_leftover(std::string_view keyword) {
    return is_among(keyword,
                    {"icc:copyright", "icc:description", "icc:manufacturer", "icc:model",
                     "tiff:alpha", "tiff:endian", "tiff:photometric", "tiff:rows-per-strip"});
}

class ChunkSorter {
public:
    ChunkSorter(InputFile& file, const PngHeader& header, const Limits& limits)
        : file_(file), header_(header), allowance_(file, limits) {
        metadata_.losses = header.losses;
        metadata_.bilevel = header.stored_depth == 1 && header.colour_type == 0 &&
                            !header.extent.format.has_alpha();
    }

    void read(const ChunkPlace& place) {
        const std::string& type = place.type;
        const bool critical = (type[0] & 0x20) == 0;
        if (critical && !is_among(type, {"IHDR", "PLTE", "IEND"}))
            file_.fail(fmt::format("the PNG chunk {} is not supported", type));
        if (!checksum_holds(file_, place)) {
            const std::string cause = fmt::format("the checksum of its {} chunk is wrong", type);
            if (is_among(type, {"IHDR", "PLTE", "tRNS", "acTL"}))
                file_.fail("damaged PNG: " + cause);
            add_loss(metadata_, {Loss::Kind::damage, cause});
        } else if (allowance_.take(place.size, metadata_)) {
            take({type, file_.bytes_at(place.data, place.size)});
        }
    }

    Metadata finish() {
        if (metadata_.icc.empty())
            metadata_.icc = std::move(raw_icc_);
        take_photoshop(metadata_, photoshop_);
        // ImageMagick and GIMP may write the same fields in both forms.
        if (!exif_.empty() && !exif_covers(exif_, raw_exif_))
            add_loss(metadata_, {Loss::Kind::metadata, "a second EXIF block"});
        take_exif(metadata_, exif_.empty() ? raw_exif_ : exif_);
        if (header_.extent.format.colours() == 3)
            take_exif_colour_space(metadata_);
        metadata_.has_palette = header_.colour_type == 3 && !metadata_.bilevel;
        if (header_.colour_type == 0 && header_.stored_depth < 8 && !metadata_.bilevel)
            metadata_.bits = header_.stored_depth;
        std::erase_if(metadata_.png_text, [&](const PngChunk& chunk) {
            const std::string_view keyword = PngText(chunk).keyword;
            return is_stale_copy(keyword, !metadata_.exif.empty()) || is_leftover(keyword);
        });
        return std::move(metadata_);
    }

private:
    void take(PngChunk chunk) {
        const std::string type = chunk.type;
        const std::string_view data = chunk.data;
        if (type == "PLTE") {
            take_palette(data);
        } else if (type == "iCCP") {
            const std::size_t start = std::min(data.find('\0'), data.size()) + 2;
            metadata_.icc = inflated(data.substr(std::min(start, data.size())), type).value_or("");
        } else if (type == "eXIf" || type == "exIf") {
            if (!exif_.empty() && exif_ != data)
                add_loss(metadata_, {Loss::Kind::metadata, "a second EXIF block"});
            exif_ = data;
        } else if (type == "pHYs") {
            metadata_.density = density_of(data);
        } else if (type == "bKGD") {
            metadata_.png_other.push_back({type, background(data)});
        } else if (is_among(type,
                            {"gAMA", "cHRM", "sRGB", "cICP", "mDCV", "mDCv", "cLLI", "cLLi"})) {
            metadata_.png_colour.push_back(std::move(chunk));
        } else if (is_among(type, {"tEXt", "zTXt", "iTXt"})) {
            take_text(std::move(chunk));
        } else if (!is_among(type, {"IHDR", "IEND", "tRNS", "acTL", "sBIT", "hIST", "sPLT", "tIME",
                                    "iDOT", "orNT", "prVW"})) {
            // Those are in the pixels, or describe only the old pixels and their coding.
            take_other(std::move(chunk));
        }
    }

    void take_other(PngChunk chunk) {
        const std::string& type = chunk.type;
        const bool safe_to_copy = (type[3] & 0x20) != 0;
        if (type == "caBX")
            add_loss(metadata_, {Loss::Kind::metadata, "the content credentials (C2PA)"});
        else if (type.starts_with("mk"))
            add_loss(metadata_, {.what = "the layers that Fireworks saved"});
        else if (is_among(type, {"sCAL", "pCAL", "sTER"}) ||
                 (safe_to_copy && !holds_jpeg(chunk.data) && !contains(chunk.data, png_signature)))
            metadata_.png_other.push_back(std::move(chunk));
        else
            add_loss(metadata_, {.what = fmt::format("the PNG chunk {}", type)});
    }

    void take_palette(std::string_view colours) {
        palette_ = colours;
        const std::string black(3, '\0');
        const std::string white(3, '\xFF');
        if (header_.colour_type == 3 && header_.stored_depth == 1 &&
            !header_.extent.format.has_alpha())
            metadata_.bilevel = colours == black + white || colours == white + black;
    }

    [[nodiscard]] std::string background(std::string_view data) const {
        const std::uint32_t white = (1U << std::clamp(header_.stored_depth, 1, 16)) - 1;
        std::string rgb;
        for (std::size_t c = 0; c < 3; ++c) {
            const std::size_t at = (header_.colour_type & 2) != 0 ? 2 * c : 0;
            rgb += number_bytes(header_.colour_type == 3
                                    ? big_endian(palette_, 3 * big_endian(data, 0, 1) + c, 1) * 257
                                    : std::min(big_endian(data, at, 2), white) * (65535 / white),
                                2, Endian::big);
        }
        return rgb;
    }

    std::optional<std::string> inflated(std::string_view stream, const std::string& type) {
        Inflated result = inflate_whole(stream, allowance_.left());
        if (result.status == Inflated::damaged)
            add_loss(metadata_,
                     {Loss::Kind::damage, fmt::format("its {} chunk cannot be inflated", type)});
        else if (result.status == Inflated::too_long)
            allowance_.exhaust(metadata_);
        else if (allowance_.take(result.bytes.size(), metadata_))
            return std::move(result.bytes);
        return std::nullopt;
    }

    void take_text(PngChunk chunk) {
        const PngText text(chunk);
        const auto plain =
            text.compressed ? inflated(text.stored, chunk.type) : std::string(text.stored);
        if (!plain)
            return;
        if (text.keyword == png_xmp_keyword)
            take_xmp(metadata_, *plain);
        else if (!text.keyword.starts_with(raw_profile_keyword) ||
                 !take_raw_profile(lower_case(text.keyword.substr(raw_profile_keyword.size())),
                                   *plain))
            metadata_.png_text.push_back(std::move(chunk));
    }

    /// Returns false for a profile of another kind, which can stay as the text that it is.
    bool take_raw_profile(const std::string& name, std::string_view text) {
        const auto decoded = raw_profile_bytes(text);
        std::string_view bytes = decoded ? *decoded : std::string_view();
        const auto skip = [&](std::string_view prefix) {
            const bool found = bytes.starts_with(prefix);
            bytes.remove_prefix(found ? prefix.size() : 0);
            return found;
        };
        if (!decoded) {
            add_loss(metadata_, {Loss::Kind::metadata, "a raw profile that cannot be parsed"});
        } else if (skip(jpeg_prefix::xmp) || name == "xmp") {
            take_xmp(metadata_, bytes);
        } else if (name == "exif" || bytes.starts_with(exif_prefix)) {
            raw_exif_ = bytes;
        } else if (name == "icc" || name == "icm") {
            raw_icc_ = bytes;
        } else if (skip(jpeg_prefix::photoshop) || bytes.starts_with("8BIM")) {
            photoshop_.append(bytes).append(bytes.size() % 2, '\0');
        } else if (name == "iptc") {
            metadata_.iptc = bytes;
        } else {
            return holds_jpeg(bytes) || bytes.starts_with(jpeg_prefix::mpf);
        }
        return true;
    }

    InputFile& file_;
    const PngHeader& header_;
    MetadataAllowance allowance_;
    Metadata metadata_;
    std::string palette_;
    std::string exif_;
    std::string raw_exif_;
    std::string raw_icc_;
    std::string photoshop_;
};

} // namespace

Metadata read_png_metadata(InputFile& file, const PngHeader& header, const Limits& limits) {
    ChunkSorter sorter(file, header, limits);
    for (const ChunkPlace& place : header.others)
        sorter.read(place);
    return sorter.finish();
}

} // namespace clfilter
