#include "base/error.hpp"
#include "filters/filter.hpp"
#include "filters/passes/labels.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

namespace clfilter {
namespace {

struct Settings {
    enum class Specks { dark, light };
    int area;
    Specks specks;
    Level level;
    int apart;

    [[nodiscard]] float stored_level(PixelFormat format) const {
        return static_cast<float>(level.stored(format));
    }
};

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    constexpr int words = 2; // The label of a mark's group, and the group's size.
    const std::optional<Extent> labels = label_extent(in, words);
    if (!labels)
        throw Error(Fault::file, "despeckle cannot label an image as large as {}", in.name());
    const Plane grey = add_gray(graph, in, false);
    const std::vector<Constant> constants{{"level", settings.stored_level(in.format)},
                                          {"light", static_cast<int>(settings.specks)},
                                          {"area", settings.area}};
    KernelCall count = graph.pixel_call("scan/count_marks", grey);
    count.tile.rows = graph.tuned(16, 1);
    count.rounds = settings.apart > 1 ? 4 : 3;
    count.effort = 40;
    std::vector<Constant> counted = constants;
    counted.push_back({"apart", settings.apart});
    const Plane groups = graph.add({.call = count,
                                    .inputs = {{"in", grey, Reach::whole(in.height)}},
                                    .constants = counted,
                                    .output = *labels});
    return graph.add(
        {.call = graph.pixel_call("scan/despeckle", in),
         .inputs = {{"in", in}, {"grey", grey}, {"groups", groups, Reach::whole(in.height)}},
         .constants = constants,
         .output = in});
}

using reference::Place;
using Marks = std::vector<std::vector<bool>>;

/// Whether a pixel of `group` has over one and a half times as many other `marks` near it.
bool has_neighbour(const Marks& marks, const std::vector<Place>& group, int apart) {
    const int height = static_cast<int>(marks.size());
    const int width = static_cast<int>(marks[0].size());
    return std::ranges::any_of(group, [&](Place own) {
        int others = 0;
        for (int y = std::max(own[1] - apart, 0); y <= std::min(own[1] + apart, height - 1); ++y)
            for (int x = std::max(own[0] - apart, 0); x <= std::min(own[0] + apart, width - 1); ++x)
                others += marks[y][x] && std::ranges::find(group, Place{x, y}) == group.end();
        return 2 * others > 3 * std::ssize(group);
    });
}

Image despeckle(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    const Image grey = reference::gray(image);
    const PixelFormat format = image.format();
    const bool is_dark = settings.specks == Settings::Specks::dark;
    Marks marks(image.height(), std::vector<bool>(image.width()));
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            marks[y][x] = (grey.value(x, y, 0) < settings.stored_level(format)) == is_dark;
    const auto paper = [&](int x, int y, int c) {
        for (const int step : {-1, 1})
            for (int at = x; at >= 0 && at < image.width(); at += step)
                if (!marks[y][at])
                    return image.value(at, y, c);
        return is_dark ? format.white() : 0;
    };
    Image result = image;
    Marks unseen = marks;
    const auto take = [&](int x, int y) {
        const bool is_new = unseen[y][x];
        unseen[y][x] = false;
        return is_new;
    };
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            if (const auto group = reference::flood(image.extent(), {x, y}, take);
                std::ssize(group) <= settings.area && !has_neighbour(marks, group, settings.apart))
                for (const auto& [column, row] : group)
                    for (int c = 0; c < format.colours(); ++c)
                        result.set_value(column, row, c, paper(column, row, c));
    return result;
}

} // namespace

Filter despeckle_filter() {
    return {
        .name = "despeckle",
        .summary = "Remove small specks from a page",
        .details =
            "A speck is a group of dark pixels that touch, by sides or corners. It takes the "
            "colour of the paper beside it, and all other pixels stay. The dot of an i in "
            "10-point type has about 8 pixels at 200 dpi, and 16 at 300.",
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::area, Parameter::integer("area", 1, 100000, "4",
                                                          "the most pixels that a speck has")},
                     {&Settings::specks,
                      Parameter::choice("specks", {"dark", "light"},
                                        "light fills holes in ink, or cleans a dark picture")},
                     {&Settings::level, Parameter::level("level", 0, 255, "128",
                                                         "a pixel whose luma is less is dark")},
                     {&Settings::apart,
                      Parameter::integer("apart", 0, 100, "0",
                                         "a speck stays if over one and a half times as much other "
                                         "ink lies within this many pixels, as beside the dot of "
                                         "an i or in a dotted line")}},
                .plan = plan,
                .reference = despeckle,
            },
        .float_error = 0,
        .trials = {{"level=100"}, {"30:light:level=150"}, {""}, {"3:level=30:apart=3"}},
    };
}

} // namespace clfilter
