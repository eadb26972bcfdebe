#pragma once

#include "base/sizes.hpp"
#include "codec/codec.hpp"
#include "codec/jpeg/coding.hpp"

#include <cstdio> // jpeglib.h needs FILE.

#include <jpeglib.h>

#include <algorithm>
#include <array>

// What the reader and the writer share in their use of libjpeg.

namespace clfilter::libjpeg {

constexpr std::size_t buffer_size = 64 * kibibyte;

/// libjpeg's state for one image, released even if a constructor throws.
template <typename Info>
struct State : Info {
    State() : Info{} {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<Info*>(this))); }
};

template <typename Coder, typename Info>
Coder& coder_of(Info* info) {
    return *static_cast<Coder*>(info->client_data);
}

inline std::string last_message(j_common_ptr info) {
    std::array<char, JMSG_LENGTH_MAX> text{};
    info->err->format_message(info, text.data());
    return text.data();
}

/// The coding of a picture whose header has been read, or whose settings have been made. Nothing if
/// a table is missing, or if this library's arithmetic is not that of libjpeg-turbo. Huffman tables
/// 0 and 1 may be missing if there is a `standard` colour coding, whose first two components have
/// them.
template <typename Info>
std::optional<JpegCoding> coding_of(const Info& info,
                                    const std::optional<JpegCoding>& standard = {}) {
#ifndef LIBJPEG_TURBO_VERSION_NUMBER
    return std::nullopt;
#endif
    JpegCoding coding{.extent = {static_cast<int>(info.image_width),
                                 static_cast<int>(info.image_height),
                                 {info.num_components, Sample::u8}},
                      .restart_interval = static_cast<int>(info.restart_interval)};
    const auto table = [](const auto& tables, int number) {
        return number >= 0 && number < std::ssize(tables) ? tables[number] : nullptr;
    };
    for (const jpeg_component_info& given : std::span(info.comp_info, info.num_components)) {
        const JQUANT_TBL* steps = table(info.quant_tbl_ptrs, given.quant_tbl_no);
        const std::array<const JHUFF_TBL*, 2> codes{table(info.dc_huff_tbl_ptrs, given.dc_tbl_no),
                                                    table(info.ac_huff_tbl_ptrs, given.ac_tbl_no)};
        if (!steps)
            return std::nullopt;
        JpegCoding::Component& component = coding.components.emplace_back();
        // A lone component has one block in an MCU, whatever its header says.
        if (info.num_components > 1) {
            component.across = given.h_samp_factor;
            component.down = given.v_samp_factor;
        }
        std::ranges::copy(steps->quantval, component.steps.begin());
        for (std::size_t k = 0; k < codes.size(); ++k) {
            if (const int number = k == 0 ? given.dc_tbl_no : given.ac_tbl_no; !codes[k]) {
                if (!standard || number > 1)
                    return std::nullopt;
                component.tables[k] = standard->components.at(number).tables[k];
                continue;
            }
            std::copy_n(codes[k]->bits + 1, 16, component.tables[k].counts.begin());
            std::ranges::copy(codes[k]->huffval, component.tables[k].symbols.begin());
        }
    }
    return coding;
}

std::unique_ptr<RowReader> open_reader(InputFile& file, const ReadOptions& options);
/// A ScanCopier that changes no pixel, and writes fitted tables and, if asked, several scans.
void recode_scans(InputFile& file, AtomicFile& to, const WriteOptions& options);

} // namespace clfilter::libjpeg
