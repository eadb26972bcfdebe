#pragma once

#include "codec/heif/item.hpp"

// The coded data of one item, as far as its headers and its framing go.

namespace clfilter::heif {

/// The numbers of ITU-T H.273, which say what the samples mean.
struct Codes {
    static constexpr int unspecified = 2;

    int primaries = unspecified;
    int curve = unspecified;
    int matrix = unspecified;
    bool is_full = false; ///< Otherwise luma runs from 16 to 235, at 8 bits.

    friend bool operator==(const Codes&, const Codes&) = default;
};

/// The size and the kind of a picture's planes.
struct Sampling {
    int width = 0;
    int height = 0;
    int bits = 8;
    bool is_grey = false;
    int shift_x = 0; ///< 1 if two pixels across share a chroma sample.
    int shift_y = 0;

    [[nodiscard]] int planes() const { return is_grey ? 1 : 3; }
    [[nodiscard]] int width_of(int plane) const {
        return plane == 0 ? width : (width + shift_x) >> shift_x;
    }
    [[nodiscard]] int height_of(int plane) const {
        return plane == 0 ? height : (height + shift_y) >> shift_y;
    }
    [[nodiscard]] std::size_t samples_of(int plane) const {
        return static_cast<std::size_t>(width_of(plane)) * height_of(plane);
    }
    [[nodiscard]] std::size_t samples() const {
        return samples_of(0) + (is_grey ? 0 : 2 * samples_of(1));
    }

    friend bool operator==(const Sampling&, const Sampling&) = default;
};

/// What a stream's headers say.
struct Coding {
    Sampling sampling;
    Codes codes;
    bool states_range = true;
    /// The most that the decoder may hold: so many frames, of up to this size.
    int frames = 1;
    int frame_width = 0;
    int frame_height = 0;
    std::optional<int> quantizer; ///< AV1's, from 0 (lossless) to 255.
};

struct Stream {
    std::string settings; ///< The body of the property `hvcC` or `av1C`.
    std::string data;
};

/// A stream that has only what a decoder needs for the item's picture.
struct Playable : Stream {
    Coding coding;
    /// The zeros at the end of `data` that may stand in the place of coded pixels.
    std::size_t zero_tail = 0;
    bool has_more_layers = false; ///< Whether it is the base of a layered HEVC stream.
};

/// Both throw if the framing or a header is damaged. `width` and `height` are what the item states.
Playable playable_hevc(const InputFile& file, const Item& item, std::string_view data, int width,
                       int height);
Playable playable_av1(const InputFile& file, const Item& item, std::string_view data, int width,
                      int height);

/// A stream that has only the units which are known to hold nothing but a picture's description.
struct Cleaned : Stream {
    bool lacks_something = false; ///< Other than padding.
};

/// `header_size` is the part of the `settings` before their arrays.
Cleaned cleaned_hevc(const InputFile& file, std::string_view settings, std::size_t header_size,
                     std::string_view data);
Cleaned cleaned_av1(const InputFile& file, std::string_view settings, std::string_view data);

inline constexpr std::size_t hvcc_header_size = 22;
inline constexpr std::size_t lhvc_header_size = 5;

/// Of HEVC's sequence parameter set for the base layer, without its header and its escapes.
/// Nothing if it is damaged. `Sampling::bits` is 0 if luma and chroma differ in depth.
std::optional<Coding> coding_of_sps(std::string_view payload);

/// For an encoder's output. Empty if `data` has no sequence header.
std::string av1_settings(std::string_view data);

inline std::size_t trailing_zeros(std::string_view bytes) {
    return bytes.size() - (bytes.find_last_not_of('\0') + 1);
}

} // namespace clfilter::heif
