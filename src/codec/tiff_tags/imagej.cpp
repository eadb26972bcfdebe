#include "base/numbers.hpp"
#include "base/text.hpp"
#include "codec/tiff_tags/descriptions.hpp"
#include "codec/tiff_tags/xml.hpp"

#include <algorithm>

namespace clfilter {
namespace {

using Names = std::initializer_list<std::string_view>;

class Properties {
public:
    explicit Properties(std::string_view text) {
        for (const std::string_view line : split(text, '\n'))
            if (!line.empty())
                lines_.emplace_back(line);
    }

    [[nodiscard]] std::optional<std::string> text(std::string_view name) const {
        const auto line = std::ranges::find(lines_, name, name_of);
        if (line == lines_.end() || line->size() == name.size())
            return std::nullopt;
        return std::string(trim(line->substr(name.size() + 1)));
    }
    [[nodiscard]] double number(std::string_view name, double otherwise) const {
        return parse_real(text(name).value_or("")).value_or(otherwise);
    }
    void set(std::string_view name, const std::string& value) {
        const auto line = std::ranges::find(lines_, name, name_of);
        (line == lines_.end() ? lines_.emplace_back() : *line) = std::string(name) + "=" + value;
    }
    /// Whether any was there.
    bool erase(Names names) {
        return std::erase_if(lines_, [&](const std::string& line) {
                   return is_among(name_of(line), names);
               }) != 0;
    }
    [[nodiscard]] std::string joined() const { return join(lines_, "\n") + "\n"; }

private:
    static std::string_view name_of(std::string_view line) {
        return line.substr(0, line.find('='));
    }

    std::vector<std::string> lines_;
};

void fit_planes(Properties& properties, const TiffTags& tags) {
    const int pages = tags.extracted ? 1 : tags.pages;
    // tifffile counts the separate planes of one directory as channels.
    const bool counts_samples =
        tags.planar && properties.number("images", 1) == pages * tags.samples;
    if (properties.number("images", pages) == pages && !tags.extracted && !counts_samples)
        return;
    properties.set("images", std::to_string(pages));
    properties.erase({"channels", "slices", "frames", "hyperstack", "mode", "loop"});
    if (tags.extracted && tags.page > 0)
        properties.erase({"zorigin"});
}

void fit_position(Properties& properties, const PageChange& change) {
    if (properties.text("xorigin") || properties.text("yorigin")) {
        const Point origin = change.placement.inverse(
            {properties.number("xorigin", 0), properties.number("yorigin", 0)});
        properties.set("xorigin", number_text(origin.x));
        properties.set("yorigin", number_text(origin.y));
    }
    const auto across = properties.text("unit");
    const auto down = properties.text("yunit");
    if (change.placement.swaps_axes() && across && down) {
        if (!properties.text("zunit"))
            properties.set("zunit", *across);
        properties.set("unit", *down);
        properties.set("yunit", *across);
    }
}

/// Keeps, of the items of one kind, those for the plane or channel `index`.
void keep_one(std::vector<ImageJItem>& items, std::string_view kind, std::size_t index) {
    std::size_t seen = 0;
    std::erase_if(items,
                  [&](const ImageJItem& item) { return item.kind == kind && seen++ != index; });
}

} // namespace

double imagej_images(std::string_view text) {
    return Properties(text).number("images", 1);
}

bool imagej_has_unit(std::string_view text) {
    return Properties(text).text("unit").has_value();
}

std::string imagej_measures(std::string_view text) {
    Properties properties(text);
    properties.erase({"ImageJ", "images", "channels", "slices", "frames", "hyperstack", "mode",
                      "loop", "fps", "min", "max"});
    return std::string(trim(properties.joined()));
}

std::string fitted_imagej(std::string_view text, const TiffTags& tags, const PageChange& change) {
    Properties properties(text);
    fit_planes(properties, tags);
    if (change.moved())
        fit_position(properties, change);
    // ImageJ shows a table's indices, or inverted grey, under the same calibration as plain grey.
    if (!change.same_samples) {
        properties.erase({"min", "max"}); // Only the contrast on the screen.
        if (properties.erase({"cf", "c0", "c1", "c2", "c3", "c4", "c5", "vunit", "zeroclip"}))
            change.lose("ImageJ's calibration of the values");
    }
    return properties.joined();
}

void fit_imagej_items(TiffTags& tags, std::string_view text, const PageChange& change) {
    const auto erase = [&](Names kinds) {
        return std::erase_if(tags.imagej, [&](const ImageJItem& item) {
                   return is_among(item.kind, kinds);
               }) != 0;
    };
    if ((change.moved() || tags.extracted) && erase({"roi ", "over", "plot"}))
        change.lose("ImageJ's selection and overlay");
    if (!change.same_samples || tags.extracted)
        erase({"rang"});
    if ((change.bilevel || change.after.format.colours() != change.before.format.colours()) &&
        erase({"luts"}))
        change.lose("ImageJ's colour tables");
    if (tags.extracted) {
        const double channels = std::clamp(Properties(text).number("channels", 1), 1.0, 1e6);
        keep_one(tags.imagej, "labl", tags.page);
        keep_one(tags.imagej, "luts", tags.page % static_cast<int>(channels));
    }
}

std::vector<int> imagej_axes(std::string_view text) {
    const Properties properties(text);
    std::vector<int> sides;
    for (const char* name : {"frames", "slices", "channels"})
        sides.push_back(static_cast<int>(std::clamp(properties.number(name, 1), 1.0, 1e6)));
    return sides;
}

std::string joined_imagej(std::string_view text, int pages, int files) {
    Properties properties(text);
    const std::vector<int> sides = imagej_axes(text);
    const auto set = [&](const char* name, std::int64_t count) {
        properties.set(name, std::to_string(count));
    };
    set("images", std::int64_t{pages} * files);
    if (pages == 1) {
        set("slices", files);
        return properties.joined();
    }
    if (sides == std::vector{1, 1, 1})
        set("slices", pages);
    set("frames", std::int64_t{sides[0]} * files);
    properties.set("hyperstack", "true");
    return properties.joined();
}

} // namespace clfilter
