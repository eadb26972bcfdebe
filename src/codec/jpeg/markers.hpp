#pragma once

#include "codec/input_file.hpp"

#include <cstdint>

// The markers that divide a JPEG file, apart from any decoder.

namespace clfilter {

namespace marker {
constexpr int start_of_image = 0xD8;
constexpr int end_of_image = 0xD9;
constexpr int start_of_scan = 0xDA;
constexpr int app0 = 0xE0;
constexpr int app1 = 0xE1;
constexpr int app2 = 0xE2;
constexpr int app11 = 0xEB;
constexpr int app13 = 0xED;
constexpr int app14 = 0xEE;
constexpr int app15 = 0xEF;
constexpr int comment = 0xFE;

constexpr bool is_metadata(int code) {
    return (code >= app0 && code <= app15) || code == comment;
}
} // namespace marker

/// What the data of a segment begins with, to tell what it holds.
namespace jpeg_prefix {
using namespace std::string_view_literals;
constexpr auto jfif = "JFIF\0"sv;
constexpr auto xmp = "http://ns.adobe.com/xap/1.0/\0"sv;
constexpr auto extended_xmp = "http://ns.adobe.com/xmp/extension/\0"sv;
constexpr auto icc = "ICC_PROFILE\0"sv;
constexpr auto mpf = "MPF\0"sv;
constexpr auto gain_map = "urn:iso:std:iso:ts:21496"sv;
constexpr auto photoshop = "Photoshop 3.0\0"sv;
} // namespace jpeg_prefix

inline constexpr std::string_view end_of_image_bytes = "\xFF\xD9";

/// A whole segment, with its marker and its length.
std::string jpeg_segment(int code, std::string_view prefix, std::string_view data);

/// The zero bytes that stand before restart markers, if most of those are padded so; or else 0.
std::uint64_t restart_padding(InputFile& file);

/// Goes from marker to marker, past the coded data of scans and any stray bytes.
class MarkerWalk {
public:
    /// `start` is the offset of a start-of-image marker.
    MarkerWalk(InputFile& file, std::uint64_t start) : file_(file), offset_(start + 2) {}

    /// The next marker other than a restart, or 0 at the end of the file.
    int next();
    /// The segment of that marker, without its length. It is short if the file ends first.
    std::string data() { return std::string(bytes(offset_ - size_, size_).substr(0, size_)); }
    /// Where that marker is.
    [[nodiscard]] std::uint64_t start() const { return start_; }
    /// The end of that segment.
    [[nodiscard]] std::uint64_t offset() const { return offset_; }

private:
    /// At least `size` bytes at `offset`, unless the file ends. They last until the next call.
    std::string_view bytes(std::uint64_t offset, std::size_t size);

    InputFile& file_;
    std::uint64_t offset_;
    std::uint64_t start_ = 0;
    std::size_t size_ = 0;
    std::string buffer_;
    std::uint64_t buffer_offset_ = 0;
};

} // namespace clfilter
