#include "base/error.hpp"
#include "filters/canvas_reference.hpp"
#include "filters/filter.hpp"
#include "filters/paper.hpp"
#include "filters/passes/canvas.hpp"
#include "filters/passes/mix.hpp"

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
    /// Whether the frame is to be cut, and not a margin. `paper` is known unless that is ruled out.
    [[nodiscard]] bool takes(const std::optional<Paper>& paper) const {
        return paper && (what == What::frame || paper->is_framed());
    }
};

void prepare(Settings& settings) {
    if (!settings.tolerance && settings.color.empty())
        return;
    if (settings.what == Settings::What::frame)
        throw Error(Fault::usage, "a frame is whatever is dark, so it takes no tolerance or color");
    settings.what = Settings::What::margin;
}

std::optional<Box> wait_for_content(Graph& graph, const Plane& in, const Settings& settings) {
    const Background color(settings.color, in.format);
    const Plane compared = add_reformat(graph, in, color.format);
    KernelCall call = graph.pixel_call("geometry/blank_ends", compared);
    call.columns = in.height;
    call.tile.columns = graph.tuned(64, 1);
    const Array array = graph.add_array(
        {.call = call,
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
    const auto paper = settings.what == Settings::What::margin
                           ? std::nullopt
                           : std::optional(Paper::wait_for(graph, in));
    const auto box = settings.takes(paper) ? paper->box() : wait_for_content(graph, in, settings);
    if (!box) {
        graph.surroundings().warn("trim would leave nothing of it, so it stays whole");
        return in;
    }
    graph.surroundings().note(
        fmt::format("trim keeps {}x{} at ({}, {})", box->width, box->height, box->x, box->y));
    return add_crop(graph, in, *box);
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
        settings.what == Settings::What::margin ? std::nullopt : std::optional(Paper::in(image));
    const Box box = (settings.takes(paper) ? paper->box() : reference_content(image, settings))
                        .value_or(Box{0, 0, image.width(), image.height()});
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
            "frame cuts off what is darker than level 85 around a page, with any dust on it; a "
            "dark "
            "band with light print in it stays. Around a crooked page, wedges of frame remain, so "
            "deskew first. auto takes frame if it finds a level page that has one and fills over a "
            "third of the picture, and else margin. A picture that is all background stays whole, "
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
