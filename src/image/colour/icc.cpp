#include "image/colour/icc.hpp"

#include "image/colour/little_cms.hpp"

#include <array>
#include <cmath>

namespace clfilter {
namespace {

const cmsToneCurve* curve_of(const cms::Profile& profile, cmsTagSignature tag) {
    return profile ? static_cast<const cmsToneCurve*>(cmsReadTag(profile.get(), tag)) : nullptr;
}

/// The sRGB level, from 0 to 1, that looks like the value `x` under `curve`.
double level_of(const cmsToneCurve& curve, double x) {
    return srgb_from_light(cmsEvalToneCurveFloat(&curve, static_cast<float>(x)));
}

/// Whether there is a `curve`, and it is everywhere within one 8-bit level of `level_at`.
template <typename Level>
bool follows(const cmsToneCurve* curve, Level level_at) {
    constexpr int steps = 32;
    for (int i = 0; curve && i <= steps; ++i)
        if (const double x = 1.0 * i / steps;
            !(std::abs(level_of(*curve, x) - level_at(x)) <= 1.0 / 255))
            return false;
    return curve != nullptr;
}

/// Null if the profile has none, or if its three colours differ.
const cmsToneCurve* grey_curve(const cms::Profile& profile) {
    if (profile && cmsGetColorSpace(profile.get()) == cmsSigGrayData)
        return curve_of(profile, cmsSigGrayTRCTag);
    const cmsToneCurve* green = curve_of(profile, cmsSigGreenTRCTag);
    const auto level = [&](double x) { return level_of(*green, x); };
    return green && follows(curve_of(profile, cmsSigRedTRCTag), level) &&
                   follows(curve_of(profile, cmsSigBlueTRCTag), level)
               ? green
               : nullptr;
}

} // namespace

std::string_view profile_space(std::string_view profile) {
    return profile.size() >= 20 ? profile.substr(16, 4) : "";
}

bool has_srgb_greys(std::string_view bytes) {
    const cms::Profile profile = cms::open(bytes);
    if (const cmsToneCurve* curve = grey_curve(profile))
        return follows(curve, [](double x) { return x; });
    // The ICC's own sRGB profiles of version 4 have tables in place of curves.
    std::array<char, 64> name{};
    return profile && !curve_of(profile, cmsSigGreenTRCTag) &&
           cmsGetProfileInfoASCII(profile.get(), cmsInfoDescription, "en", "US", name.data(),
                                  name.size()) > 0 &&
           std::string_view(name.data()).find("sRGB") != std::string_view::npos;
}

std::string grey_profile_of(std::string_view bytes) {
    const cms::Profile profile = cms::open(bytes);
    const cmsToneCurve* curve = grey_curve(profile);
    if (!curve || cmsGetPCS(profile.get()) != cmsSigXYZData)
        return "";
    const cms::Profile grey(cmsCreateGrayProfile(cmsD50_xyY(), curve), cmsCloseProfile);
    for (const cmsTagSignature tag : {cmsSigProfileDescriptionTag, cmsSigCopyrightTag})
        if (const void* text = cmsReadTag(profile.get(), tag); text && grey)
            cmsWriteTag(grey.get(), tag, text);
    return cms::bytes_of(grey);
}

} // namespace clfilter
