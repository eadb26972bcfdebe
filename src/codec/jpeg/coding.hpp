#pragma once

#include "base/sizes.hpp"
#include "codec/input_file.hpp"
#include "image/pixel_format.hpp"

#include <algorithm>
#include <array>
#include <vector>

// How a JPEG's pixels are coded, as libjpeg has read or chosen it, for a coder other than libjpeg.

namespace clfilter {

/// As a file has it. Nothing says that it is sound.
struct HuffmanTable {
    std::array<std::uint8_t, 16> counts{}; ///< Of the codes of each length, from 1.
    std::array<std::uint8_t, 256> symbols{};

    /// Calls `take(code, length, index)` for each code, as annex C of ITU-T T.81 assigns them.
    /// False if it stops at one that is all ones, or has no symbol.
    template <typename Take>
    [[nodiscard]] bool for_each_code(Take take) const {
        int code = 0;
        int index = 0;
        for (int length = 1; length <= 16; ++length, code *= 2) {
            for (int k = 0; k < counts[length - 1]; ++k, ++code, ++index) {
                if (code + 1 >= 1 << length || index == std::ssize(symbols))
                    return false;
                take(code, length, index);
            }
        }
        return true;
    }
};

/// One sequential scan of 8 bits, with Huffman codes, that has all of a grey or YCbCr picture.
struct JpegCoding {
    struct Component {
        int across = 1; ///< Its blocks in an MCU.
        int down = 1;
        std::array<std::uint16_t, 64> steps{}; ///< Of quantization, row by row.
        std::array<HuffmanTable, 2> tables;    ///< DC and AC.
    };

    Extent extent;
    std::vector<Component> components;
    int restart_interval = 0; ///< In MCUs, or 0 for none.

    /// In pixels.
    [[nodiscard]] int mcu_width() const { return 8 * most(&Component::across); }
    [[nodiscard]] int mcu_height() const { return 8 * most(&Component::down); }
    [[nodiscard]] int most(int Component::*blocks) const {
        return std::ranges::max(components, {}, blocks).*blocks;
    }
};

/// The height of the bands in which threads share the coding of such a picture.
inline int band_rows_of(const Extent& extent) {
    constexpr int whole_mcus = 96; // Of 8, 16, 24 or 32 rows.
    return round_up(static_cast<int>(divide_up(mebibyte, extent.row_bytes())), whole_mcus);
}

struct JpegScan {
    JpegCoding coding;
    InputFile* file = nullptr;
    std::uint64_t begin = 0; ///< The bytes from the scan's header to the end-of-image marker.
    std::uint64_t end = 0;
    int shrinking = 1; ///< The picture is to be decoded smaller by this factor: 1, 2, 4 or 8.
};

} // namespace clfilter
