#include "image/colour/colour_space.hpp"

#include "image/colour/little_cms.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

constexpr StatedSpace linear_space{.curve = StatedSpace::Curve::power};

/// Ramps of each primary and of grey, and a coarse cube.
std::vector<ColourSpace::Colour> probe_colours() {
    std::vector<ColourSpace::Colour> colours;
    for (int level = 0; level <= 255; level += level < 15 ? 1 : 5) {
        const float v = static_cast<float>(level) / 255;
        colours.insert(colours.end(), {{v, 0, 0}, {0, v, 0}, {0, 0, v}, {v, v, v}});
    }
    constexpr std::array steps{0.0F, 0.1F, 0.4F, 0.7F, 1.0F};
    for (const float red : steps)
        for (const float green : steps)
            for (const float blue : steps)
                colours.push_back({red, green, blue});
    return colours;
}

/// LittleCMS also makes a table of its own for a matrix profile whose black is not zero.
bool takes_a_table(const cms::Profile& profile) {
    const auto lifts_black = [&](cmsTagSignature tag) {
        const auto* curve = static_cast<const cmsToneCurve*>(cmsReadTag(profile.get(), tag));
        return curve && cmsEvalToneCurveFloat(curve, 0) > 0.0001F;
    };
    return cmsIsTag(profile.get(), cmsSigAToB0Tag) != 0 ||
           cmsIsTag(profile.get(), cmsSigDToB0Tag) != 0 ||
           std::ranges::any_of(std::array{cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag},
                               lifts_black);
}

} // namespace

std::shared_ptr<const ColourSpace> ColourSpace::of(const ColourTagging& tagging) {
    std::string bytes = tagging.icc;
    for (const auto& [type, data] : tagging.chunks)
        bytes.append(type).append(data);
    return cms::remembered<ColourSpace>(
        bytes, [&](const std::string& key) { return std::make_shared<ColourSpace>(tagging, key); });
}

ColourSpace::ColourSpace(const ColourTagging& tagging, std::string key)
    : key_(std::move(key)), stated_(stated_space(tagging)) {
    if (stated_ == StatedSpace())
        return;
    const cms::Profile own =
        stated_ ? cms::profile_for({stated_->chromaticities, StatedSpace::Curve::power}, 3)
                : cms::open(tagging.icc);
    is_grey_ = own && cmsGetColorSpace(own.get()) == cmsSigGrayData;
    to_light_ = cms::transform(own, is_grey_ ? TYPE_GRAY_FLT : TYPE_RGB_FLT,
                               cms::profile_for(linear_space, 3), TYPE_RGB_FLT);
    kind_ = !to_light_ || (stated_ && !stated_->is_known)
                ? Kind::unusable
                : probed_kind(!is_grey_ && takes_a_table(own));
    if (kind_ != Kind::unusable)
        from_light_ = cms::transform(cms::profile_for(linear_space, 3), TYPE_RGB_FLT, own,
                                     is_grey_ ? TYPE_GRAY_FLT : TYPE_RGB_FLT);
    if (kind_ != Kind::table)
        return;
    to_srgb_ = cms::transform(own, TYPE_RGB_8, cms::srgb(), TYPE_RGB_8);
    kind_ = to_srgb_ ? Kind::table : Kind::unusable;
}

ColourSpace::Kind ColourSpace::probed_kind(bool has_table) const {
    const std::vector<Colour> given = probe_colours();
    std::vector<Colour> lights = given;
    to_light(lights);
    double from_srgb = 0;
    double from_linear = 0;
    for (std::size_t i = 0; i < given.size(); ++i) {
        for (std::size_t c = 0; c < 3; ++c) {
            const double light = lights[i].at(c);
            if (!(std::abs(light) < 1e4))
                return Kind::unusable;
            from_srgb = std::max(from_srgb, std::abs(srgb_from_light(light) - given[i].at(c)));
            from_linear = std::max(from_linear, std::abs(light - given[i].at(c)));
        }
    }
    // The common sRGB profiles differ from each other by up to a level, in saturated colours.
    return has_table                ? Kind::table
           : from_srgb < 1.25 / 255 ? Kind::srgb
           : from_linear < 0.0001   ? Kind::linear
                                    : Kind::matrix;
}

void ColourSpace::to_light(std::span<Colour> colours) const {
    for (Colour& colour : colours) {
        for (float& value : colour) {
            if (stated_) {
                value = static_cast<float>(stated_->light(value));
            } else if (is_grey_) {
                Colour light{};
                cmsDoTransform(to_light_.get(), &value, light.data(), 1);
                value = light[1];
            }
        }
    }
    if (to_light_ && !is_grey_)
        cmsDoTransform(to_light_.get(), colours.data(), colours.data(),
                       static_cast<std::uint32_t>(colours.size()));
}

void ColourSpace::from_light(std::span<Colour> colours) const {
    if (!is_grey_)
        cmsDoTransform(from_light_.get(), colours.data(), colours.data(),
                       static_cast<std::uint32_t>(colours.size()));
    for (Colour& colour : colours) {
        for (float& value : colour) {
            if (stated_) {
                value = static_cast<float>(stated_->sample(value));
            } else if (is_grey_) {
                const Colour grey{value, value, value};
                cmsDoTransform(from_light_.get(), grey.data(), &value, 1);
            }
            value = value > 0 ? std::min(value, 1.0F) : 0;
        }
    }
}

void ColourSpace::to_srgb(std::span<std::uint8_t> samples) const {
    cmsDoTransform(to_srgb_.get(), samples.data(), samples.data(),
                   static_cast<std::uint32_t>(samples.size() / 3));
}

std::string profile_bytes(const StatedSpace& space, int colours) {
    const cms::Profile profile = space.is_known && !space.is_hdr() && !space.is_narrow
                                     ? cms::profile_for(space, colours)
                                     : nullptr;
    return cms::bytes_of(profile);
}

const ColourTagging& adobe_rgb_tagging() {
    static const ColourTagging tagging{profile_bytes(adobe_rgb, 3)};
    return tagging;
}

const ColourTagging& linear_tagging(int colours) {
    static const ColourTagging grey{profile_bytes(linear_space, 1)};
    static const ColourTagging rgb{profile_bytes(linear_space, 3)};
    return colours == 1 ? grey : rgb;
}

} // namespace clfilter
