#pragma once

#include "codec/heif/stream.hpp"

// The two headers of an AV1 stream that tell of a still picture.

namespace clfilter::heif {

struct Av1Sequence {
    struct OperatingPoint {
        int layers = 0; ///< A bit for each temporal layer, and from bit 8 for each spatial one.
        bool has_model = false;
    };

    Coding coding;        ///< With the size of the largest frame.
    std::string settings; ///< The four bytes of an `av1C`.
    std::vector<OperatingPoint> points;

    // What the syntax of a frame's header depends on. A tool of 2 is chosen by each frame.
    bool is_reduced = false;
    int presentation_time_bits = 0;
    int removal_time_bits = 0;
    int width_bits = 0;
    int height_bits = 0;
    int frame_id_bits = 0;
    int order_hint_bits = 0;
    int screen_tools = 2;
    int integer_motion = 2;
    bool has_large_blocks = false;
    bool has_superresolution = false;
};

/// Nothing if it is damaged.
std::optional<Av1Sequence> parse_av1_sequence(std::string_view payload);

struct Av1KeyFrame {
    int width = 0;
    int height = 0;
    int quantizer = 0;
};

/// For a frame of the base layer. Nothing unless it is a whole header of a key frame that is shown.
std::optional<Av1KeyFrame> parse_av1_key_frame(const Av1Sequence& sequence,
                                               std::string_view payload);

} // namespace clfilter::heif
