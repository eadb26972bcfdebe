#pragma once

#include "image/metadata.hpp"
#include "image/palette.hpp"

// What the writers of animations share.

namespace clfilter {

struct FrameArea {
    int left = 0;
    int top = 0;
    int width = 1;
    int height = 1;
};

/// The least rectangle outside which two frames are equal. It is never empty.
FrameArea changed_area(std::span<const Rgba> before, std::span<const Rgba> after, int width);

/// Counts the frames' times in a format's own steps. What one loses by rounding, the next makes up.
class FrameClock {
public:
    FrameClock(int step_ms, std::uint32_t most_steps)
        : step_ms_(step_ms), most_steps_(most_steps) {}

    std::uint32_t steps_of(const Timing& timing);
    /// Whether the frames so far last as long as they should, each to a millisecond.
    [[nodiscard]] bool is_exact() const { return is_exact_; }

private:
    int step_ms_;
    std::uint32_t most_steps_;
    double owed_ms_ = 0;
    bool is_exact_ = true;
};

inline const Loss exact_frame_times{Loss::Kind::coding, "the exact times of its frames"};
inline const Loss exact_plays{Loss::Kind::coding, "how often it is played"};

} // namespace clfilter
