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

/// What ImageJ calls the size of each axis, from the one that runs slowest.
constexpr std::array<std::pair<char, const char*>, 3> axis_sizes{
    {{'t', "frames"}, {'z', "slices"}, {'c', "channels"}}};

int count_of(const Properties& properties, std::string_view name) {
    return static_cast<int>(std::clamp(properties.number(name, 1), 1.0, 1e6));
}

/// Whether its channels are the samples of a pixel, and no pages.
bool counts_samples(const Properties& properties, const TiffTags& tags) {
    return tags.samples > 1 && count_of(properties, "channels") == tags.samples &&
           std::int64_t{count_of(properties, "frames")} * count_of(properties, "slices") ==
               tags.pages;
}

bool has_imagejs_order(const Stack& stack) {
    const auto* next = axis_sizes.begin();
    for (const Stack::Part& part : stack.parts)
        next = std::ranges::find(next, axis_sizes.end(), part.letter,
                                 &std::pair<char, const char*>::first);
    return next != axis_sizes.end();
}

void fit_part(Properties& properties, const Stack::Part& part, const PageChange& change) {
    const char letter = part.letter;
    for (const auto& [own, name] : axis_sizes)
        if (own == letter)
            properties.set(name, std::to_string(part.size()));
    if (letter == 'c' && part.file_place(0) > 0)
        properties.erase({"min", "max"});
    if (letter == 'c' && part.size() == 1 && properties.text("mode") == "composite")
        properties.set("mode", "color");
    const std::optional<int> step = part.step();
    if (letter == 'z' && properties.text("zorigin") && step)
        properties.set("zorigin",
                       number_text((properties.number("zorigin", 0) - part.file_place(0)) / *step));
    else if (letter == 'z')
        properties.erase({"zorigin"});
    const char* const spacing = letter == 'z' ? "spacing" : "finterval";
    if (letter == 'c' || !properties.text(spacing) || step == 1)
        return;
    if (step)
        properties.set(spacing, number_text(properties.number(spacing, 1) * *step));
    else if (properties.erase({spacing}) && !part.is_merged)
        change.lose("ImageJ's distance between planes, which is now uneven");
}

void fit_planes(Properties& properties, const Axes& axes, const TiffTags& tags,
                const PageChange& change) {
    const int pages = change.pages(tags);
    // tifffile counts the separate planes of one directory as images.
    if (counts_samples(properties, tags) && (change.samples != tags.samples || tags.planar))
        properties.erase({"channels", "mode"});
    const bool is_described =
        !axes.empty() && !tags.extracted && (!change.part || change.part->file_axes() == axes);
    if (properties.number("images", pages) != pages || pages != tags.pages)
        properties.set("images", std::to_string(pages));
    if (!is_described && (tags.pages > 1 || count_of(properties, "channels") != change.samples))
        properties.erase({"channels", "mode"});
    if (!is_described)
        properties.erase({"slices", "frames", "hyperstack", "loop"});
    if (tags.extracted && tags.page > 0)
        properties.erase({"zorigin"});
    if (is_described && change.part && change.part->is_renamed())
        properties.erase({"channels", "slices", "frames"});
    if (is_described && change.part)
        for (const Stack::Part& part : change.part->parts)
            fit_part(properties, part, change);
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

/// Keeps, of the items of one kind, those for the planes or channels `places`, which are in order.
void keep_only(std::vector<ImageJItem>& items, std::string_view kind,
               const std::vector<int>& places) {
    int seen = 0;
    std::erase_if(items, [&](const ImageJItem& item) {
        return item.kind == kind && !std::ranges::binary_search(places, seen++);
    });
}

void fit_items_to_part(std::vector<ImageJItem>& items, const Stack& stack) {
    std::vector<int> pages;
    if (std::ranges::none_of(stack.parts, &Stack::Part::is_merged))
        for (int page = 0; page < stack.pages(); ++page)
            pages.push_back(stack.file_page(page));
    keep_only(items, "labl", pages);
    for (const Stack::Part& part : stack.parts) {
        if (part.whole.letter == 'c' && part.size() < part.whole.size) {
            keep_only(items, "luts", part.taken);
            keep_only(items, "rang", {});
        }
    }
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
    if (change.part && change.part->is_renamed() && !has_imagejs_order(*change.part)) {
        change.lose("ImageJ's description, which has no such order of axes");
        return "";
    }
    Properties properties(text);
    fit_planes(properties, imagej_axes(text, tags), tags, change);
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
    if ((change.moved() || tags.extracted || change.part) && erase({"roi ", "over", "plot"}))
        change.lose("ImageJ's selection and overlay");
    if (!change.same_samples || tags.extracted)
        erase({"rang"});
    if ((change.bilevel || change.after.format.colours() != change.before.format.colours()) &&
        erase({"luts"}))
        change.lose("ImageJ's colour tables");
    if (tags.extracted) {
        keep_only(tags.imagej, "labl", {tags.page});
        keep_only(tags.imagej, "luts", {tags.page % count_of(Properties(text), "channels")});
    } else if (change.part && !tags.imagej.empty()) {
        fit_items_to_part(tags.imagej, *change.part);
    }
}

Axes imagej_axes(std::string_view text, const TiffTags& tags) {
    const Properties properties(text);
    Axes axes;
    double pages = 1;
    for (const auto& [letter, name] : axis_sizes)
        if (const int size = count_of(properties, name);
            size > 1 && !(letter == 'c' && counts_samples(properties, tags)))
            pages *= axes.emplace_back(Axis{letter, size}).size;
    if (axes.empty() && tags.pages > 1 && imagej_images(text) == tags.pages)
        return {{'z', tags.pages}};
    return pages == tags.pages ? axes : Axes();
}

std::string joined_imagej(std::string_view text, int pages, int files) {
    Properties properties(text);
    const int frames = count_of(properties, "frames");
    const auto set = [&](const char* name, std::int64_t count) {
        properties.set(name, std::to_string(count));
    };
    set("images", std::int64_t{pages} * files);
    if (pages == 1) {
        set("slices", files);
        return properties.joined();
    }
    if (frames == 1 && count_of(properties, "slices") == 1 && count_of(properties, "channels") == 1)
        set("slices", pages);
    set("frames", std::int64_t{frames} * files);
    properties.set("hyperstack", "true");
    return properties.joined();
}

} // namespace clfilter
