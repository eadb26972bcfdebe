#pragma once

#include <string>

namespace clfilter {

namespace tag {
constexpr int description = 270;
constexpr int min_sample = 280;
constexpr int max_sample = 281;
constexpr int x_position = 286;
constexpr int y_position = 287;
constexpr int page_number = 297;
constexpr int white_point = 318;
constexpr int primaries = 319;
constexpr int colour_map = 320;
constexpr int typed_min_sample = 340;
constexpr int pixel_scale = 33550;
constexpr int tie_points = 33922;
constexpr int transformation = 34264;
constexpr int photoshop = 34377;
constexpr int geo_keys = 34735;
constexpr int gdal_metadata = 42112;
constexpr int gdal_no_data = 42113;
constexpr int imagej_sizes = 50838;
constexpr int imagej_items = 50839;
constexpr int rational_polynomials = 50844;
} // namespace tag

/// What becomes of a field of a TIFF's page.
enum class TagUse {
    layout,       ///< It says how the pixels are stored, so a new file has its own.
    common,       ///< `Metadata` has a member for it.
    exif,         ///< It is carried in the EXIF block, and so to other formats too.
    note,         ///< It stays true of any pixels. Only a TIFF holds this and the following ones.
    place,        ///< Where the page lies on a sheet or in a document.
    range,        ///< The lowest or the highest sample.
    curve,        ///< The light or the colour that each number stands for.
    chromaticity, ///< The white point or the primaries.
    geographic,   ///< GeoTIFF's and GDAL's.
    lost,
};

TagUse use_of_tag(int tag);
inline bool is_geographic(int tag) {
    return use_of_tag(tag) == TagUse::geographic;
}
/// For a message: "Photoshop's layers (tag 37724)" or "the private tag 65000".
std::string tag_name(int tag);

} // namespace clfilter
