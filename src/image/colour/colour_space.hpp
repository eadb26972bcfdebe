#pragma once

#include "image/colour/chunks.hpp"

#include <memory>
#include <span>

namespace clfilter {

/// What a ColourTagging means for grey or RGB samples, by LittleCMS. Any thread may use one.
class ColourSpace {
public:
    enum class Kind {
        srgb,     ///< Or within about a level of it.
        linear,   ///< sRGB's primaries with no curve.
        matrix,   ///< A curve for each channel, and then a matrix.
        table,    ///< Anything else.
        unusable, ///< Damaged, or for other channels.
    };
    using Colour = std::array<float, 3>;

    static std::shared_ptr<const ColourSpace> of(const ColourTagging& tagging);
    ColourSpace(const ColourTagging& tagging, std::string key);

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] bool is_hdr() const { return stated_ && stated_->is_hdr(); }
    /// False for a profile that only says what its samples mean, as a scanner's may.
    [[nodiscard]] bool takes_light() const { return from_light_ != nullptr; }
    /// Spaces with equal keys are equal.
    [[nodiscard]] const std::string& key() const { return key_; }

    /// From samples within 0..1 to linear light in sRGB's primaries, unclipped. A grey profile's
    /// curve goes for each channel.
    void to_light(std::span<Colour> colours) const;
    /// The other way, if it `takes_light`: clipped to what this space has. Grey stays grey in a
    /// grey profile.
    void from_light(std::span<Colour> colours) const;
    /// For the kind `table`: from RGB of 8 bits to sRGB, as LittleCMS does that itself.
    void to_srgb(std::span<std::uint8_t> samples) const;

private:
    [[nodiscard]] Kind probed_kind(bool has_table) const;

    std::string key_;
    std::optional<StatedSpace> stated_;
    bool is_grey_ = false;
    std::shared_ptr<void> to_light_;
    std::shared_ptr<void> from_light_;
    std::shared_ptr<void> to_srgb_;
    Kind kind_ = Kind::srgb;
};

/// A profile of one or three `colours`, whose bytes are always the same. Empty if no profile can
/// say this.
std::string profile_bytes(const StatedSpace& space, int colours);
const ColourTagging& adobe_rgb_tagging();
/// Linear light in sRGB's primaries.
const ColourTagging& linear_tagging(int colours);

} // namespace clfilter
