#pragma once

#include "codec/codec.hpp"

// HEIC and AVIF: one container, with HEVC or AV1 in it.

namespace clfilter {

/// What a build without libheif knows of the two formats.
FileFormat heic_without_codec();
FileFormat avif_without_codec();

/// Through libheif, which works on whole images. It is loaded only once a file needs it.
FileFormat with_heif_reader(FileFormat format);
FileFormat with_avif_writer(FileFormat format);

/// Whether the first box of the file names this brand.
bool has_brand(std::string_view head, std::string_view brand);

struct HeifBoxes {
    std::uint64_t end = 0; ///< Of the last one that holds a part of the still picture.
    bool has_picture = false;
    std::vector<Loss> losses;
};

/// Walks the outermost boxes, of which there may be 4096. An Error if one is cut off.
HeifBoxes survey_boxes(InputFile& file);

/// libavif 0.11 leaves a picture's turn, mirror and crop off its alpha, and repeats them on each
/// tile of a grid. libheif takes both at their word, and scrambles the picture. This mends the
/// `bytes` of a file, up to their `HeifBoxes::end`. No data moves.
void mend_turns(std::string& bytes);

struct ItemCoding {
    bool is_grey = false;
    bool is_grid = false;
};

/// How an item of the file with these `bytes` is coded, which libheif 1.15 does not tell.
ItemCoding coding_of_item(std::string_view bytes, std::uint32_t item);

} // namespace clfilter
