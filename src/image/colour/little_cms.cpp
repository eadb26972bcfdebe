#include "image/colour/little_cms.hpp"

namespace clfilter::cms {
namespace {

template <typename T, typename Release>
std::shared_ptr<T> owned(T* handle, Release release) {
    return handle ? std::shared_ptr<T>(handle, release) : nullptr;
}

} // namespace

Profile open(std::string_view bytes) {
    return owned(cmsOpenProfileFromMem(bytes.data(), static_cast<std::uint32_t>(bytes.size())),
                 cmsCloseProfile);
}

std::string bytes_of(const Profile& profile) {
    std::uint32_t size = 0;
    if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0)
        return "";
    std::string bytes(size, '\0');
    if (cmsSaveProfileToMem(profile.get(), bytes.data(), &size) == 0)
        return "";
    constexpr std::size_t date = 24;
    return bytes.replace(date, 12, "\x07\xD0\0\x01\0\x01\0\0\0\0\0\0", 12); // 1 January 2000
}

Profile srgb() {
    return owned(cmsCreate_sRGBProfile(), cmsCloseProfile);
}

Profile profile_for(const StatedSpace& space, int colours) {
    constexpr std::array srgb_curve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    const auto curve = owned(space.curve == StatedSpace::Curve::power
                                 ? cmsBuildGamma(nullptr, space.power)
                                 : cmsBuildParametricToneCurve(nullptr, 4, srgb_curve.data()),
                             cmsFreeToneCurve);
    if (!curve)
        return nullptr;
    if (colours == 1)
        return owned(cmsCreateGrayProfile(cmsD50_xyY(), curve.get()), cmsCloseProfile);
    const auto point = [&](std::size_t i) {
        return cmsCIExyY{space.chromaticities.at(2 * i), space.chromaticities.at(2 * i + 1), 1};
    };
    const cmsCIExyY white = point(0);
    const cmsCIExyYTRIPLE primaries{point(1), point(2), point(3)};
    const std::array curves{curve.get(), curve.get(), curve.get()};
    return owned(cmsCreateRGBProfile(&white, &primaries, curves.data()), cmsCloseProfile);
}

Transform transform(const Profile& from, std::uint32_t from_layout, const Profile& to,
                    std::uint32_t to_layout, std::uint32_t intent, std::uint32_t flags) {
    if (!from || !to)
        return nullptr;
    // A shortcut in floats would clip what lies outside sRGB.
    flags |= cmsFLAGS_NOCACHE | (T_FLOAT(to_layout) != 0 ? cmsFLAGS_NOOPTIMIZE : 0);
    return owned(cmsCreateTransform(from.get(), from_layout, to.get(), to_layout, intent, flags),
                 cmsDeleteTransform);
}

} // namespace clfilter::cms
