#include "codec/taken_codes.hpp"

#include "base/controls.hpp"
#include "codec/formats.hpp"
#include "codec/missing_value.hpp"

namespace clfilter {
namespace {

/// Makes new pixels look as they would in the picture that the codes show. False if a palette has
/// no room for that colour.
bool choose_blank(Codes& codes, PixelFormat shown) {
    if (codes.palette.empty()) {
        codes.blank = codes.is_inverted || shown.has_alpha() ? 0 : codes.white();
        return true;
    }
    constexpr std::uint16_t full = Codes::full;
    const Codes::Colour wanted =
        codes.has_transparency() ? Codes::Colour{} : Codes::Colour{full, full, full, full};
    const auto found = std::ranges::find_if(codes.palette, [&](const Codes::Colour& colour) {
        return colour == wanted || (wanted[3] == 0 && colour[3] == 0);
    });
    codes.blank = static_cast<double>(found - codes.palette.begin());
    if (found == codes.palette.end())
        codes.palette.push_back(wanted);
    if (codes.blank > codes.white())
        codes.highest = 0;
    return codes.blank <= codes.white();
}

} // namespace

bool holds_codes(const FileFormat& format, const Codes& codes, PixelFormat picture) {
    if (!codes.palette.empty())
        picture.channels = 1;
    return format.holds_codes && format.holds_codes(codes, picture) &&
           format.stores(picture).channels == picture.channels;
}

std::optional<Codes> taken_codes(const InputFile& file, const FileFormat& format,
                                 const RowReader& reader, const ReadOptions& options) {
    const CodeWish& wish = options.codes;
    const Metadata& metadata = reader.metadata();
    const PixelFormat shown = reader.extent().format;
    if (!wish.are_labels && (!wish.only_moved || wish.converts || !reader.codes()))
        return std::nullopt;
    if (!reader.codes() && (metadata.has_palette || metadata.bits > 0))
        file.fail(fmt::format(
            "{} needs the numbers that it stores, and this kind of {} is read only as colours",
            Control::labels, format.name));
    Codes codes = reader.codes().value_or(
        Codes{metadata.number.value_or(scalar_for(shown.sample)), metadata.bilevel ? 1 : 0});
    codes.are_labels = wish.are_labels;
    // Black and white stay 1-bit without this, and a scan then keeps its coding.
    if (!codes.are_labels && metadata.bilevel && codes.palette.empty() && !codes.is_bool)
        return std::nullopt;
    if (const auto missing = missing_value(file, metadata, shown, options.nodata, &codes))
        codes.blank = missing->stated;
    else if (!codes.are_labels && wish.fills && !choose_blank(codes, shown))
        return std::nullopt;
    const auto holds = [&](const FileFormat* output) {
        if (wish.is_joined && output && output->is_array && codes.highest > 0 && !codes.is_bool)
            return false;
        return holds_codes(output          ? *output
                           : format.writer ? format
                                           : *writable_format("png"),
                           codes, shown);
    };
    if (!codes.are_labels && !std::ranges::all_of(wish.outputs, holds))
        return std::nullopt;
    return codes;
}

std::optional<Codes> taken_view(const FileFormat& format, const RowReader& reader,
                                const CodeWish& wish) {
    const std::optional<Codes>& codes = reader.codes();
    // To ImageJ, a palette or an inverted grey is a look-up table for the screen.
    if (!reader.metadata().tiff.is_imagej || !codes || codes->highest > 0 || codes->is_wide() ||
        wish.converts)
        return std::nullopt;
    const auto needs_colours = [&](const FileFormat* given) {
        const FileFormat& output = given ? *given : format;
        return !output.is_for_numbers && !output.is_memory && !holds_codes(output, *codes, {1});
    };
    return std::ranges::any_of(wish.outputs, needs_colours) ? std::nullopt : codes;
}

void restore_codes(Rows rows, PixelFormat format, const Codes& codes) {
    if (!codes.palette.empty() || (codes.highest == 0 && !codes.is_inverted))
        return;
    with_integer_type(format.sample, [&]<typename T>(T sample) {
        const std::uint32_t shown_white = format.maximum();
        const std::uint32_t white = codes.white();
        for (int y = 0; y < rows.count; ++y) {
            for (std::size_t at = 0; at < rows.row_bytes; at += sizeof sample) {
                std::memcpy(&sample, &rows[y][at], sizeof sample);
                const std::uint32_t code = (sample * white + shown_white / 2) / shown_white;
                sample = static_cast<T>(codes.is_inverted ? white - code : code);
                std::memcpy(&rows[y][at], &sample, sizeof sample);
            }
        }
    });
}

} // namespace clfilter
