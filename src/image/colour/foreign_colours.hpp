#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace clfilter {

/// Turns CMYK or Lab, which no picture holds, into sRGB by a file's profile. Any thread may use it.
class ForeignColours {
public:
    enum class Model { cmyk, lab };

    /// Null unless `icc` is a sound profile for `model`. If it is, this empties it, since it says
    /// nothing of the result.
    static std::shared_ptr<const ForeignColours> take(std::string& icc, Model model);
    explicit ForeignColours(std::shared_ptr<void> transform) : transform_(std::move(transform)) {}

    /// Each pixel has four numbers of 16 bits: inks, or Lab as ICC version 4 stores it and a spare.
    /// The first three become red, green and blue.
    void convert(std::span<std::uint16_t> pixels) const;

private:
    std::shared_ptr<void> transform_;
};

} // namespace clfilter
