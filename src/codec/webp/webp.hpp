#pragma once

#include "codec/codec.hpp"

namespace clfilter {

inline bool is_webp(std::string_view head) {
    return head.size() >= 12 && head.starts_with("RIFF") && head.substr(8, 4) == "WEBP";
}

/// What a build without libwebp knows of the format.
inline FileFormat webp_without_codec() {
    return {.name = "WebP", .extensions = {"webp"}, .recognizes = is_webp};
}

/// Sorts the chunks of a WebP file that ends at `end`, and what follows that, into carried,
/// harmless and lost.
Metadata read_webp_metadata(InputFile& file, std::uint64_t end, const Limits& limits);

/// WebP, through libwebp, which works on whole images.
FileFormat webp_format();

} // namespace clfilter
