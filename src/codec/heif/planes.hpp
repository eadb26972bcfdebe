#pragma once

#include "codec/heif/stream.hpp"

#include <array>

namespace clfilter::heif {

/// A picture as a video codec has it: luma and two planes of chroma, or luma alone.
class Planes {
public:
    explicit Planes(const Sampling& sampling) : sampling_(sampling) {
        for (int plane = 0; plane < sampling.planes(); ++plane)
            samples_.at(plane).resize(sampling.samples_of(plane));
    }
    static std::size_t memory(const Sampling& sampling) {
        return sampling.samples() * sizeof(std::uint16_t);
    }

    [[nodiscard]] const Sampling& sampling() const { return sampling_; }
    [[nodiscard]] std::uint16_t* row(int plane, int y) { return &samples_[plane][start(plane, y)]; }
    [[nodiscard]] const std::uint16_t* row(int plane, int y) const {
        return &samples_[plane][start(plane, y)];
    }

    friend bool operator==(const Planes&, const Planes&) = default;

private:
    [[nodiscard]] std::size_t start(int plane, int y) const {
        return static_cast<std::size_t>(y) * sampling_.width_of(plane);
    }

    Sampling sampling_;
    std::array<std::vector<std::uint16_t>, 3> samples_;
};

} // namespace clfilter::heif
