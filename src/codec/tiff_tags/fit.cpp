#include "codec/tiff_tags/fit.hpp"

#include "codec/array_axes.hpp"
#include "codec/density.hpp"
#include "codec/ifd.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/tiff_tags/descriptions.hpp"
#include "codec/tiff_tags/values.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

/// Programs that know no resolution write one of these, with no unit.
bool is_placeholder(const TiffTags& tags) {
    return tags.unitless && !tags.calibrated &&
           (tags.resolution == Point{1, 1} || tags.resolution == Point{72, 72});
}

bool is_zero(const TiffValue& value) {
    return std::ranges::all_of(numbers_in(value), [](double number) { return number == 0; });
}

/// Whether a white point or primaries are sRGB's, which is what a file without them is taken for.
bool is_srgb(int number, const TiffValue& value) {
    const std::vector<double> srgb = number == tag::white_point
                                         ? std::vector{0.3127, 0.329}
                                         : std::vector{0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
    return std::ranges::equal(numbers_in(value), srgb,
                              [](double a, double b) { return std::abs(a - b) < 0.001; });
}

void report_description(const std::string& text, const PageChange& change) {
    const Description kind = description_kind(text);
    if (kind == Description::imagej && !imagej_measures(text).empty())
        change.lose("ImageJ's calibration");
    else if (kind == Description::ome)
        change.lose("the OME description");
    else if (kind == Description::shape && shape_has_notes(text))
        change.lose("tifffile's description");
    else if (kind == Description::instrument)
        change.lose("the instrument's description");
}

/// For a format that holds none of the tags.
void report_all(const Metadata& metadata, const PageChange& change) {
    const TiffTags& tags = metadata.tiff;
    for (const auto& [number, value] : tags.values) {
        const TagUse use = use_of_tag(number);
        const bool position = number == tag::x_position || number == tag::y_position;
        if (use == TagUse::geographic)
            change.lose(number == tag::gdal_metadata  ? "GDAL's metadata"
                        : number == tag::gdal_no_data ? "the value that marks missing data"
                                                      : "the GeoTIFF georeferencing");
        else if (position && !is_zero(value))
            change.lose("the page's position");
        else if (use == TagUse::note)
            change.lose(tag_name(number));
        else if (metadata.icc.empty() && // A profile overrides these.
                 (use == TagUse::curve || (use == TagUse::chromaticity && !is_srgb(number, value))))
            change.lose(tag_name(number), Loss::Kind::content);
    }
    for (const std::string& text : tags.descriptions)
        report_description(text, change);
    if (!tags.imagej.empty())
        change.lose("ImageJ's labels, colour tables and overlays");
    if (tags.unitless && !tags.calibrated && !is_placeholder(tags) && !metadata.density)
        change.lose("the resolution, which has no unit");
}

void fit_descriptions(TiffTags& tags, const PageChange& change) {
    const std::vector<std::string> texts = std::exchange(tags.descriptions, {});
    fit_imagej_items(tags, texts.empty() ? "" : texts[0], change);
    for (const std::string& text : texts) {
        const Description kind = description_kind(text);
        std::string fitted;
        if (kind == Description::imagej)
            fitted = fitted_imagej(text, tags, change);
        else if (kind == Description::ome)
            fitted = fitted_ome(text, tags, change);
        else if (kind == Description::shape)
            fitted = fitted_shape(text, tags, change);
        else if (!change.moved() && change.before.format == change.after.format)
            fitted = text;
        else
            change.lose("the instrument's description");
        if (!fitted.empty())
            tags.descriptions.push_back(std::move(fitted));
    }
}

/// Only the first page of a file can describe a stack. Among files that are alike, it speaks for
/// all.
void join_descriptions(TiffTags& tags, const Joining& joining, const PageChange& change) {
    const bool speaks = joining.are_alike && joining.is_first;
    const int pages = change.pages(tags);
    for (const std::string& text : std::exchange(tags.descriptions, {})) {
        const Description kind = description_kind(text);
        const std::string joined =
            kind == Description::instrument ? text
            : !speaks                       ? ""
            : kind == Description::imagej   ? joined_imagej(text, pages, joining.files)
            : kind == Description::ome      ? joined_ome(text, change.samples, pages, joining.files)
                                            : joined_shape(text, joining.files);
        if (!joined.empty())
            tags.descriptions.push_back(joined);
        else if (kind == Description::ome && joining.are_alike && !joining.is_first)
            change.lose("the OME descriptions of all files but the first");
        else if (kind != Description::imagej || !joining.are_alike)
            report_description(text, change);
    }
    if (std::erase_if(tags.imagej, [&](const ImageJItem& item) {
            return item.kind != "luts" && item.kind != "rang" && (!speaks || item.kind == "labl");
        }) > 0)
        change.lose("ImageJ's labels and overlays");
    if (!speaks)
        tags.imagej.clear();
}

/// A TIFF has only one axis of pages, with no name. tifffile reads more from this description.
void describe_axes(TiffTags& tags, Page page) {
    page.metadata.array_order = page.is_planar() ? "syx" : "";
    std::vector<int> sides;
    std::string letters;
    int page_axes = 0;
    bool is_named = false;
    for (const ArrayAxis& axis : array_axes(page)) {
        sides.push_back(axis.size);
        letters += shape_letter(axis.letter);
        page_axes += axis.role == 'p' ? 1 : 0;
        is_named |= axis.role == 'p' && letters.back() != 'Q';
    }
    if (page.count == 0 || (page_axes < 2 && !is_named && !page.is_planar()))
        return;
    const bool needs_letters = is_named || page.extent.format.has_alpha();
    tags.descriptions.push_back(
        fmt::format("{{\"shape\": [{}]{}}}", fmt::join(sides, ", "),
                    needs_letters ? fmt::format(", \"axes\": \"{}\"", letters) : ""));
}

/// The position is in the resolution's unit, so only a crop moves it.
void fit_position(TiffTags& tags, const PageChange& change) {
    if (!change.moved() ||
        (!tags.values.contains(tag::x_position) && !tags.values.contains(tag::y_position)))
        return;
    const auto position = [&](int axis) {
        const std::vector<double> numbers = numbers_in(tags, axis);
        return numbers.empty() ? 0 : numbers[0];
    };
    const Point old{position(tag::x_position), position(tag::y_position)};
    if (old == Point{}) // Most programs mean by this that the page has no position.
        return;
    const Point cut = change.placement.origin;
    if (change.placement.is_upright() && tags.resolution && !is_placeholder(tags) &&
        old.x + cut.x / tags.resolution->x >= 0 && old.y + cut.y / tags.resolution->y >= 0) {
        tags.values[tag::x_position] = rational_value(old.x + cut.x / tags.resolution->x);
        tags.values[tag::y_position] = rational_value(old.y + cut.y / tags.resolution->y);
        return;
    }
    tags.values.erase(tag::x_position);
    tags.values.erase(tag::y_position);
    change.lose("the page's position");
}

void fit_resolution(TiffTags& tags, const PageChange& change) {
    if (!tags.resolution || is_placeholder(tags))
        return;
    const Density now = placed({tags.resolution->x, tags.resolution->y}, change.placement);
    tags.resolution = Point{now.x, now.y};
}

void fit_sample_tags(TiffTags& tags, const PageChange& change) {
    const bool same_channels = change.samples == tags.samples;
    const bool same_colours = change.after.format.colours() == change.before.format.colours();
    for (auto field = tags.values.begin(); field != tags.values.end();) {
        const TagUse use = use_of_tag(field->first);
        bool keep = true;
        if (use == TagUse::range && !(change.same_samples && same_channels)) {
            field->second = {}; // The writer finds the new one.
            keep = !change.bilevel;
        } else if (use == TagUse::curve && !change.same_samples) {
            change.lose(tag_name(field->first), Loss::Kind::content);
            keep = false;
        } else if (field->first == tag::primaries) {
            keep = same_colours;
        }
        field = keep ? std::next(field) : tags.values.erase(field);
    }
    tags.bands &= same_colours;
}

/// An EXIF block's first directory becomes part of the page's own, where only known tags are safe.
void adopt_exif(Metadata& metadata, const PageChange& change) {
    auto reader = DirectoryReader::over(metadata.exif);
    for (const Field& field : reader.read(reader.first()).fields) {
        const TagUse use = use_of_tag(field.tag);
        if (use == TagUse::chromaticity || use == TagUse::note)
            metadata.tiff.values.try_emplace(field.tag,
                                             TiffValue{field.type, field.count, field.value});
        else if (use == TagUse::lost || use == TagUse::curve || use == TagUse::geographic)
            change.lose(fmt::format("the EXIF field {}", field.tag));
    }
}

} // namespace

void strip_tiff_tags(TiffTags& tags) {
    tags.descriptions.clear();
    tags.imagej.clear();
    std::erase_if(tags.values, [](const auto& field) {
        return field.first != tag::gdal_no_data && use_of_tag(field.first) != TagUse::curve &&
               use_of_tag(field.first) != TagUse::chromaticity;
    });
}

void fit_tiff_tags(Page& page, const FileFormat& format, const WriteOptions& options,
                   Reporter& reporter) {
    Metadata& metadata = page.metadata;
    const Extent& extent = page.extent;
    TiffTags& tags = metadata.tiff;
    const bool bilevel = page.bilevel;
    const PixelFormat before = metadata.stored.format;
    const bool is_partial =
        metadata.stack && (metadata.stack->is_partial() || metadata.stack->is_renamed());
    const PageChange change{.before = metadata.stored,
                            .after = extent,
                            .samples = page.samples(),
                            .number = page.number,
                            .placement = metadata.placement,
                            .bilevel = bilevel,
                            .same_samples =
                                bilevel ? metadata.bilevel
                                        : tags.verbatim && before.bits() == extent.format.bits() &&
                                              before.colours() == extent.format.colours(),
                            .missing = metadata.missing,
                            .has_codes = metadata.codes != nullptr,
                            .has_unit = metadata.has_unit,
                            .planar = page.is_planar(),
                            .part = is_partial ? metadata.stack.get() : nullptr,
                            .linked_name = options.linked_name,
                            .reporter = reporter};
    const bool joins = metadata.joining && metadata.joining->files != 1;
    if (options.strip)
        strip_tiff_tags(tags);
    if (format.holds.own != HeldMetadata::Own::tiff_tags) {
        report_all(metadata, change);
        if (tags.bands && extent.format.colours() == 3 && !format.holds_bands)
            reporter.warning(fmt::format("{} output has no bands: three become red, green and blue",
                                         format.name));
        tags = {.bands = tags.bands};
        return;
    }
    if (tags.extracted || joins || is_partial)
        tags.values.erase(tag::page_number);
    fit_descriptions(tags, change);
    if (joins)
        join_descriptions(tags, *metadata.joining, change);
    if (tags.descriptions.empty() && page.is_first && (!options.strip || tags.samples == 0) &&
        (!joins || metadata.joining->are_alike))
        describe_axes(tags, page);
    fit_geographic_tags(tags, change);
    fit_position(tags, change);
    fit_resolution(tags, change);
    fit_sample_tags(tags, change);
    adopt_exif(metadata, change);
    if (!metadata.photoshop.empty())
        tags.values[tag::photoshop] = byte_value(std::exchange(metadata.photoshop, ""));
}

} // namespace clfilter
