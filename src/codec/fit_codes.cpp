#include "codec/fit_codes.hpp"

#include "base/controls.hpp"
#include "codec/taken_codes.hpp"

namespace clfilter {
namespace {

Scalar type_of_labels(Scalar own, const FileFormat& format, std::optional<int> depth) {
    if (format.numbers == FileFormat::Numbers::floats)
        return Scalar::f32;
    const Scalar wanted = !depth        ? own
                          : depth == 32 ? Scalar::f32
                                        : scalar_for(integer_sample(*depth));
    if (format.numbers == FileFormat::Numbers::any)
        return wanted;
    return scalar_for(format.stores({1, size_of(wanted) == 1 ? Sample::u8 : Sample::u16}).sample);
}

/// Class numbers stay what they are in any format that takes them, with or without their palette.
void fit_labels(Page& page, Codes& codes, const FileFormat& format, std::optional<int> depth,
                const AtomicFile& file, Reporter& reporter) {
    PixelFormat& picture = page.extent.format;
    if (format.takes_quality || format.stores(picture).channels != picture.channels)
        file.fail(fmt::format("{} would change the class numbers that {} keeps", format.name,
                              Control::labels),
                  "use PNG, TIFF or .npy");
    const auto lose = [&](const char* what) {
        if (!format.is_for_numbers)
            reporter.loss({Loss::Kind::coding, what});
    };
    if (codes.has_transparency() && !holds_codes(format, codes, picture)) {
        lose("the transparency of its palette");
        for (Codes::Colour& colour : codes.palette)
            colour[3] = Codes::full;
    }
    if (depth == 8 && codes.has_small_palette() && holds_codes(format, codes, picture)) {
        codes.highest = 0;
        return;
    }
    using Bilevel = FileFormat::Bilevel;
    const bool has_one_bit = depth ? depth == 1 : codes.highest == 1 && codes.palette.empty();
    page.bilevel = page.samples() == 1 && (format.bilevel == Bilevel::always ||
                                           (format.bilevel == Bilevel::on_request && has_one_bit));
    if (!depth && !page.bilevel && holds_codes(format, codes, picture))
        return;
    if (!codes.palette.empty())
        lose("its palette");
    const Scalar type = page.bilevel ? Scalar::u8 : type_of_labels(codes.type, format, depth);
    if (type != codes.type)
        picture.sample = sample_for(type);
    codes = {.type = type,
             .highest = page.bilevel ? 1 : 0,
             .is_inverted = page.bilevel && codes.is_inverted,
             .are_labels = true};
}

} // namespace

void fit_codes(Page& page, const FileFormat& format, std::optional<int> depth,
               const AtomicFile& file, Reporter& reporter) {
    Codes codes = *page.metadata.codes;
    if (codes.are_labels)
        fit_labels(page, codes, format, depth, file, reporter);
    // Many readers of TIFF take a palette only with 8 bits.
    if (codes.has_small_palette() && format.holds.own == HeldMetadata::Own::tiff_tags &&
        page.metadata.tiff.samples == 0)
        codes.highest = 0;
    if (auto& missing = page.metadata.missing; missing && missing->type != codes.type &&
                                               !is_real(codes.type) &&
                                               !fits(missing->stated, codes.type)) {
        reporter.loss({Loss::Kind::metadata, "the value that marks missing data"});
        missing.reset();
    }
    // A format that has no missing value may still show nothing there.
    if (const auto& missing = page.metadata.missing;
        missing && missing->stated >= 0 &&
        missing->stated < static_cast<double>(codes.palette.size())) {
        Codes clear = codes;
        clear.palette[static_cast<std::size_t>(missing->stated)][3] = 0;
        if (holds_codes(format, clear, page.extent.format))
            codes = std::move(clear);
    }
    page.number = codes.type;
    page.metadata.codes = std::make_shared<const Codes>(std::move(codes));
}

} // namespace clfilter
