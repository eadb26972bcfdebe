#include "image/colour/foreign_colours.hpp"

#include "base/bytes.hpp"
#include "image/colour/little_cms.hpp"

namespace clfilter {

std::shared_ptr<const ForeignColours> ForeignColours::take(std::string& icc, Model model) {
    const bool is_cmyk = model == Model::cmyk;
    if (big_endian(icc, 16, 4) != (is_cmyk ? cmsSigCmykData : cmsSigLabData))
        return nullptr;
    auto colours = cms::remembered<ForeignColours>(icc, [&](const std::string&) {
        const cms::Profile own = cms::open(icc);
        // LittleCMS finds a black point only in a table that the profile has.
        const bool is_relative =
            own &&
            cmsIsIntentSupported(own.get(), INTENT_RELATIVE_COLORIMETRIC, LCMS_USED_AS_INPUT) != 0;
        const cms::Transform transform = cms::transform(
            own, is_cmyk ? TYPE_CMYK_16 : TYPE_Lab_16 | EXTRA_SH(1), cms::srgb(), TYPE_RGBA_16,
            is_relative || !is_cmyk ? INTENT_RELATIVE_COLORIMETRIC : INTENT_PERCEPTUAL,
            is_cmyk ? cmsFLAGS_BLACKPOINTCOMPENSATION : 0);
        return transform ? std::make_shared<ForeignColours>(transform) : nullptr;
    });
    if (colours)
        icc.clear();
    return colours;
}

void ForeignColours::convert(std::span<std::uint16_t> pixels) const {
    cmsDoTransform(transform_.get(), pixels.data(), pixels.data(),
                   static_cast<std::uint32_t>(pixels.size() / 4));
}

} // namespace clfilter
