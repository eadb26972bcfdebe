#include "base/text.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/tiff_tags/change.hpp"
#include "codec/tiff_tags/values.hpp"
#include "codec/tiff_tags/xml.hpp"
#include "image/numbers.hpp"

#include <algorithm>

namespace clfilter {
namespace {

constexpr std::size_t tie_point_size = 6;

/// Where the raster coordinates (0, 0) lie in the first pixel: at its corner, or at its centre.
double raster_origin(const TiffTags& tags) {
    constexpr double raster_type = 1025;
    constexpr double pixel_is_point = 2;
    const std::vector<double> keys = numbers_in(tags, tag::geo_keys);
    for (std::size_t at = 4; at + 3 < keys.size(); at += 4)
        if (keys[at] == raster_type && keys[at + 3] == pixel_is_point)
            return 0.5;
    return 0;
}

/// The 4x4 matrix from raster to model coordinates, if the tags give one in either way.
std::vector<double> model_matrix(const TiffTags& tags) {
    const std::vector<double> scale = numbers_in(tags, tag::pixel_scale);
    const std::vector<double> tie = numbers_in(tags, tag::tie_points);
    if (scale.size() < 2 || tie.size() < tie_point_size || scale[0] == 0) {
        std::vector<double> matrix = numbers_in(tags, tag::transformation);
        return matrix.size() == 16 ? matrix : std::vector<double>();
    }
    std::vector<double> matrix(16);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        // Rows run southwards.
        const double step = axis >= scale.size() ? 0 : axis == 1 ? -scale[axis] : scale[axis];
        matrix[5 * axis] = step;
        matrix[4 * axis + 3] = tie[3 + axis] - tie[axis] * step;
    }
    matrix[15] = 1;
    return matrix;
}

void move_raster(TiffTags& tags, const PageChange& change) {
    const double half = raster_origin(tags);
    std::vector<double> matrix = model_matrix(tags);
    std::vector<double> ties = numbers_in(tags, tag::tie_points);
    std::vector<double> scale = numbers_in(tags, tag::pixel_scale);
    for (const int old : {tag::pixel_scale, tag::tie_points, tag::transformation})
        tags.values.erase(old);

    for (std::size_t at = 0; at + tie_point_size <= ties.size(); at += tie_point_size) {
        const Point moved = change.placement.inverse({ties[at] + half, ties[at + 1] + half});
        ties[at] = moved.x - half;
        ties[at + 1] = moved.y - half;
    }
    if (matrix.empty()) {
        if (!ties.empty())
            tags.values[tag::tie_points] = double_value(ties);
        if (scale.size() >= 2) {
            if (change.placement.swaps_axes())
                std::swap(scale[0], scale[1]);
            scale[0] *= change.placement.pixel_size().x;
            scale[1] *= change.placement.pixel_size().y;
            tags.values[tag::pixel_scale] = double_value(scale);
        }
        return;
    }

    const Placement& placement = change.placement;
    const Point origin = placement({half, half});
    for (std::size_t row = 0; row < matrix.size(); row += 4) {
        const Point old{matrix[row], matrix[row + 1]};
        matrix[row] = old.x * placement.across.x + old.y * placement.across.y;
        matrix[row + 1] = old.x * placement.down.x + old.y * placement.down.y;
        matrix[row + 3] += old.x * (origin.x - half) + old.y * (origin.y - half);
    }
    // More programs read a scale and a tie point than a matrix, but they can say only "north is
    // up".
    const bool north_up = matrix[0] > 0 && matrix[5] < 0 && matrix[1] == 0 && matrix[4] == 0 &&
                          matrix[8] == 0 && matrix[9] == 0;
    if (north_up && !scale.empty()) {
        tags.values[tag::pixel_scale] = double_value({matrix[0], -matrix[5], matrix[10]});
        if (ties.size() <= tie_point_size)
            ties = {0, 0, 0, matrix[3], matrix[7], matrix[11]};
        tags.values[tag::tie_points] = double_value(ties);
    } else {
        tags.values[tag::transformation] = double_value(matrix);
        if (ties.size() > tie_point_size)
            tags.values[tag::tie_points] = double_value(ties);
    }
}

void fit_gdal_metadata(TiffTags& tags, const PageChange& change) {
    const auto found = tags.values.find(tag::gdal_metadata);
    if (found == tags.values.end())
        return;
    pugi::xml_document document;
    if (!parse_xml(document, found->second.bytes.c_str())) {
        tags.values.erase(found);
        change.lose("GDAL's metadata, which cannot be read");
        return;
    }
    bool edited = false;
    const std::vector<int>& taken = tags.taken_samples;
    const bool has_taken = std::ssize(taken) == change.samples &&
                           change.before.format.sample == change.after.format.sample &&
                           !change.bilevel;
    for (const pugi::xml_node item : elements_named(document, "Item")) {
        if (pugi::xml_attribute sample = item.attribute("sample"); sample && has_taken) {
            const auto place = std::ranges::find(taken, sample.as_int());
            sample = static_cast<int>(place - taken.begin());
            edited = true;
            if (place == taken.end() ||
                item.attribute("role").value() == std::string_view("colorinterp")) {
                detach(item);
                continue;
            }
        }
        // Statistics are a cache, which GDAL fills again when they are missing.
        const bool stale =
            std::string_view(item.attribute("name").value()).starts_with("STATISTICS_");
        const bool untrue =
            item.attribute("sample") && !has_taken &&
            (!change.same_samples || item.attribute("sample").as_int() >= change.samples);
        const std::string_view role = item.attribute("role").value();
        if (untrue && !stale && role != "colorinterp")
            change.lose("GDAL's description of the bands");
        const bool is_outdated =
            !change.has_unit && is_among(role, {"scale", "offset", "unittype"});
        if (is_outdated && !untrue &&
            (role == "unittype" || item.text().as_double() != (role == "scale" ? 1 : 0)))
            change.lose("GDAL's scale, offset and unit, which no longer hold");
        if (stale || untrue || is_outdated)
            edited |= detach(item);
    }
    if (edited)
        found->second = text_value(xml_text(document));
}

/// The tag has the number as it is stored, which for a wide type is rounded through a float.
void fit_no_data(TiffTags& tags, const PageChange& change) {
    if (change.missing && change.has_codes) {
        if (const double stated = change.missing->stated;
            number_in_text(tags, tag::gdal_no_data) != stated)
            tags.values[tag::gdal_no_data] = text_value(
                is_real(change.number) ? number_text(stated) : fmt::format("{:.0f}", stated));
        return;
    }
    if (!change.missing || change.bilevel) {
        if (tags.values.erase(tag::gdal_no_data) != 0 && (change.missing || !tags.verbatim))
            change.lose("the value that marks missing data");
        return;
    }
    Bytes bytes(size_of(change.number));
    Clipping unused;
    write_numbers({&change.missing->value, 1}, 1, change.number, bytes.data(), unused);
    const Number stored = scalar_at(bytes, 0, change.number);
    const auto real = static_cast<double>(stored);
    const bool is_wider_than_real = change.number == Scalar::i64 || change.number == Scalar::u64;
    if (is_wider_than_real || number_in_text(tags, tag::gdal_no_data) != real)
        tags.values[tag::gdal_no_data] =
            text_value(is_real(change.number) ? number_text(real) : stored.digits());
}

} // namespace

bool gdal_denies_alpha(const TiffTags& tags, int sample) {
    const auto found = tags.values.find(tag::gdal_metadata);
    pugi::xml_document document;
    if (found == tags.values.end() || !parse_xml(document, found->second.bytes.c_str()))
        return false;
    return std::ranges::any_of(elements_named(document, "Item"), [&](pugi::xml_node item) {
        return item.attribute("role").value() == std::string_view("colorinterp") &&
               item.attribute("sample").as_int(-1) == sample &&
               lower_case(item.text().get()) != "alpha";
    });
}

void fit_geographic_tags(TiffTags& tags, const PageChange& change) {
    if (change.moved()) {
        move_raster(tags, change);
        if (tags.values.erase(tag::rational_polynomials) != 0)
            change.lose("the satellite's camera model (RPC)");
    }
    fit_gdal_metadata(tags, change);
    fit_no_data(tags, change);
}

} // namespace clfilter
