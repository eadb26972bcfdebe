#include "codec/tiff/samples.hpp"

#include <algorithm>

namespace clfilter {
namespace {

std::string coding_name(std::uint64_t compression) {
    switch (compression) {
    case 33003:
    case 33004:
    case 33005:
    case COMPRESSION_JP2000:
        return "JPEG 2000";
    case 22610:
    case 34934:
        return "JPEG XR";
    case 50002:
    case 52546:
        return "JPEG XL";
    case 34661:
        return "JBIG";
    case 50001:
        return "WebP";
    case 34933:
        return "PNG";
    default:
        return fmt::format("method {}", compression);
    }
}

} // namespace

void refuse_unsupported_samples(const TiffStructure& structure, const TiffDirectory& directory) {
    const InputFile& file = structure.file();
    const auto number = [&](int tag, std::uint64_t otherwise) {
        return structure.number(directory, tag, otherwise);
    };
    const std::uint64_t kind = number(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const std::uint64_t photometric = number(TIFFTAG_PHOTOMETRIC, 0);
    if (kind == SAMPLEFORMAT_COMPLEXINT || kind == SAMPLEFORMAT_COMPLEXIEEEFP)
        file.fail("a TIFF of complex numbers is not supported");
    if (photometric == PHOTOMETRIC_LOGL || photometric == PHOTOMETRIC_LOGLUV)
        file.fail("a TIFF in the LogLuv coding is not supported");
    const auto depths =
        structure.numbers(directory.find(TIFFTAG_BITSPERSAMPLE), 0,
                          std::min<std::uint64_t>(number(TIFFTAG_SAMPLESPERPIXEL, 1), 0xFFFF));
    if (std::ranges::adjacent_find(depths, std::not_equal_to{}) != depths.end())
        file.fail("a TIFF whose channels differ in depth is not supported");

    const std::uint64_t compression = number(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (compression > 0xFFFF || TIFFIsCODECConfigured(static_cast<std::uint16_t>(compression)) == 0)
        file.fail(fmt::format("a TIFF that is compressed by {} is not supported",
                              coding_name(compression)));
}

std::optional<Scalar> wide_number(const TiffHandle& tiff, const InputFile& file) {
    const int kind = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const std::size_t bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const bool is_unsigned = kind == SAMPLEFORMAT_UINT || kind == SAMPLEFORMAT_VOID;
    if (is_unsigned && bits >= 1 && bits <= 16)
        return std::nullopt;
    for (int index = 0; index < std::ssize(scalar_names); ++index)
        if (const auto type = static_cast<Scalar>(index);
            8 * size_of(type) == bits &&
            sample_format_of(type) == (is_unsigned ? SAMPLEFORMAT_UINT : kind))
            return type;
    file.fail(fmt::format("its samples are {} {}-bit numbers, which are not supported",
                          is_unsigned                ? "unsigned"
                          : kind == SAMPLEFORMAT_INT ? "signed"
                                                     : "floating-point",
                          bits));
}

} // namespace clfilter
