#include "base/error.hpp"
#include "filters/canvas_reference.hpp"
#include "filters/filter.hpp"
#include "filters/paper.hpp"
#include "filters/passes/canvas.hpp"
#include "filters/passes/mix.hpp"
#include "filters/passes/tone.hpp"
#include "scan/constants.h"

#include <cmath>

namespace clfilter {
namespace {

struct Settings {
    enum class What { either, margin, frame };
    std::optional<Level> tolerance;
    std::vector<double> color;
    What what;

    [[nodiscard]] float stored_tolerance(PixelFormat format) const {
        return static_cast<float>(tolerance.value_or(Level{10}).stored(format));
    }
    /// Whether the paper that was found settles it.
    [[nodiscard]] bool takes(const std::optional<Paper>& paper) const {
        return what == What::frame || (paper && paper->is_plainly_framed);
    }
};

void prepare(Settings& settings) {
    if (!settings.tolerance && settings.color.empty())
        return;
    if (settings.what == Settings::What::frame)
        throw Error(Fault::usage, "a frame is whatever is dark, so it takes no tolerance or color");
    settings.what = Settings::What::margin;
}

/// An item for each of `count` lines.
KernelCall lines_call(const Graph& graph, const char* name, const Extent& extent, int count) {
    KernelCall call = graph.pixel_call(name, extent);
    call.columns = count;
    call.tile.columns = graph.tuned(64, 1);
    return call;
}

std::optional<Paper> wait_for_paper(Graph& graph, const Plane& in) {
    const Plane grey = add_gray(graph, in, false);
    const int lines = 2 * (in.width + in.height);
    const Array depths =
        graph.add_array({.call = lines_call(graph, "scan/frame_depths", grey, lines),
                         .inputs = {{"in", grey, Reach::whole(in.height)}},
                         .output = ArrayExtent{Scalar::i32, static_cast<std::size_t>(lines)}});
    return find_paper(numbers_of<int>(graph.wait_for(depths, {in})), in);
}

std::optional<Box> wait_for_content(Graph& graph, const Plane& in, const Settings& settings) {
    const Background color(settings.color, in.format);
    const Plane compared = add_reformat(graph, in, color.format);
    const Array array = graph.add_array(
        {.call = lines_call(graph, "geometry/blank_ends", compared, in.height),
         .inputs = {{"in", compared, Reach::whole(in.height)}},
         .constants = {{"color",
                        Table::of(std::vector<float>(color.pixel.begin(), color.pixel.end()))},
                       {"uses_corners", settings.color.empty() ? 1 : 0},
                       {"tolerance", settings.stored_tolerance(in.format)}},
         .output = ArrayExtent{Scalar::i32, std::size_t{2} * in.height}});
    const auto ends = numbers_of<std::array<int, 2>>(graph.wait_for(array, {in}));
    std::array least{in.width, in.width};
    RowRange rows{in.height, 0};
    for (int y = 0; y < in.height; ++y) {
        least = {std::min(least[0], ends[y][0]), std::min(least[1], ends[y][1])};
        if (ends[y][0] < in.width)
            rows = {std::min(rows.begin, y), y + 1};
    }
    if (rows.end == 0)
        return std::nullopt;
    return Box{least[0], rows.begin, in.width - least[0] - least[1], rows.size()};
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const auto paper =
        settings.what == Settings::What::margin ? std::nullopt : wait_for_paper(graph, in);
    const std::optional<Box> box = !settings.takes(paper) ? wait_for_content(graph, in, settings)
                                   : paper                ? std::optional(paper->box)
                                                          : std::nullopt;
    if (!box) {
        graph.surroundings().warn("trim would leave nothing of it, so it stays whole");
        return in;
    }
    graph.surroundings().note(
        fmt::format("trim keeps {}x{} at ({}, {})", box->width, box->height, box->x, box->y));
    return add_crop(graph, in, *box);
}

int frame_depth(const std::vector<int>& levels) {
    const int length = static_cast<int>(levels.size());
    const auto is_paper = [](int level) { return level >= DARKEST_PAPER; };
    for (int start = 0; start < length; ++start) {
        const int end = std::min(start + LEAST_PAPER, length);
        if (!std::all_of(&levels[start], levels.data() + end, is_paper) ||
            (start > 0 && end - start < LEAST_PAPER))
            continue;
        int depth = start;
        while (start > 0 && depth + 1 < end && levels[depth + 1] > levels[depth] + LEAST_RISE)
            ++depth;
        return depth;
    }
    return length;
}

std::optional<Paper> reference_paper(const Image& image) {
    const Image grey = reference::gray(image);
    std::vector<int> depths;
    for (int side = 0; side < 4; ++side) {
        const bool along_rows = side < 2;
        for (int line = 0; line < (along_rows ? grey.height() : grey.width()); ++line) {
            std::vector<int> levels(along_rows ? grey.width() : grey.height());
            for (int at = 0; at < std::ssize(levels); ++at)
                levels[at] =
                    reference::whole_level(grey, along_rows ? at : line, along_rows ? line : at);
            if (side % 2 == 1)
                std::ranges::reverse(levels);
            depths.push_back(frame_depth(levels));
        }
    }
    return find_paper(depths, image.extent());
}

std::optional<Box> reference_content(const Image& image, const Settings& settings) {
    using Place = std::array<int, 2>;
    const reference::Canvas canvas(image, settings.color);
    const PixelFormat format = canvas.format();
    const auto is_like = [&](Place place, Place blank) {
        const bool is_clear =
            format.has_alpha() && canvas.at(blank[0], blank[1], format.colours()) == 0;
        for (int c = is_clear ? format.colours() : 0; c < format.channels; ++c) {
            const auto a = static_cast<float>(canvas.at(place[0], place[1], c));
            const auto b = static_cast<float>(canvas.at(blank[0], blank[1], c));
            if (a != b && !(std::isnan(a) && std::isnan(b)) &&
                !(std::abs(a - b) <= settings.stored_tolerance(format)))
                return false;
        }
        return true;
    };
    const int right = image.width() - 1;
    const int bottom = image.height() - 1;
    const std::array<Place, 4> corners{{{0, 0}, {right, 0}, {0, bottom}, {right, bottom}}};
    const auto votes = [&](Place corner) {
        return std::ranges::count_if(corners, [&](Place other) { return is_like(other, corner); });
    };
    const Place blank =
        settings.color.empty() ? *std::ranges::max_element(corners, {}, votes) : Place{-1, -1};
    Place low{right, bottom};
    Place high{-1, -1};
    for (int y = 0; y <= bottom; ++y) {
        for (int x = 0; x <= right; ++x) {
            if (!is_like({x, y}, blank)) {
                low = {std::min(low[0], x), std::min(low[1], y)};
                high = {std::max(high[0], x), y};
            }
        }
    }
    if (high[0] < 0)
        return std::nullopt;
    return Box{low[0], low[1], high[0] + 1 - low[0], high[1] + 1 - low[1]};
}

Image trim(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    const auto paper =
        settings.what == Settings::What::margin ? std::nullopt : reference_paper(image);
    const Box whole{0, 0, image.width(), image.height()};
    const Box box = settings.takes(paper) ? paper.value_or(Paper{whole}).box
                                          : reference_content(image, settings).value_or(whole);
    return reference::generate({box.width, box.height, image.format()}, [&](int x, int y, int c) {
        return image.value(box.x + x, box.y + y, c);
    });
}

/// A nearly flat margin, which is dark in half of the cases. What it surrounds may be made bright.
void draw_margin(Image& image, Random& random) {
    const auto depth = [&](int side) { return random.between(0, side / 4); };
    const std::array depths{depth(image.width()), depth(image.width()), depth(image.height()),
                            depth(image.height())};
    const int level = random.pick(std::array{0, 20, 128, 245});
    const bool is_paper = random.between(0, 1) == 1;
    const double unit = image.format().unit();
    image = reference::generate(image.extent(), [&](int x, int y, int c) {
        if (x < depths[0] || x >= image.width() - depths[1] || y < depths[2] ||
            y >= image.height() - depths[3])
            return (level + (level > 0 ? random.between(0, 6) : 0)) * unit;
        return is_paper ? 150 * unit + 0.3 * image.value(x, y, c) : image.value(x, y, c);
    });
}

} // namespace

Filter trim_filter() {
    return {
        .name = "trim",
        .summary = "Cut off a plain margin, or a scanner's dark frame",
        .details =
            "margin keeps the smallest rectangle that holds all pixels unlike the background. "
            "frame cuts off what is darker than level 85 around a page, with any dust on it. At a "
            "straight edge it leaves no frame, and at a crooked one it cuts no paper, so deskew "
            "first. auto takes frame if a straight page fills over a third of the picture and has "
            "a frame on all sides, and else margin. A picture that is all background stays whole, "
            "with a warning.",
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::tolerance,
                      Parameter::level("tolerance", 0, 255, "10",
                                       "how far a channel may be from the background; giving it "
                                       "chooses margin")},
                     {&Settings::color,
                      Parameter::background("color", "the background; without it, the colour that "
                                                     "most corners have")},
                     {&Settings::what,
                      Parameter::choice("what", {"auto", "margin", "frame"}, "what is cut off")}},
                .prepare = prepare,
                .plan = plan,
                .reference = trim,
                .links = [](const Settings&) { return Links{.follows_content = true}; },
            },
        .float_error = 0,
        .trials = {{""}, {"frame"}, {"4:color=transparent"}, {"color=130"}},
        .draw_for_test = draw_margin,
    };
}

} // namespace clfilter
