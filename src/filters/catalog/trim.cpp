#include "base/error.hpp"
#include "filters/canvas_reference.hpp"
#include "filters/filter.hpp"
#include "filters/ink_map.hpp"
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
};

void prepare(Settings& settings) {
    if (!settings.tolerance && settings.color.empty())
        return;
    if (settings.what == Settings::What::frame)
        throw Error(Fault::usage, "a frame is whatever is dark, so it takes no tolerance or color");
    settings.what = Settings::What::margin;
}

/// All that is unlike the background.
struct Content {
    Box box;
    /// Whether most pixels of its first and of its last column are. Noise or a scanned edge is
    /// never that straight.
    bool has_straight_sides = false;
};

/// The device's measurements, or the reference's. Each is taken only if it is needed.
struct Measures {
    std::function<Paper()> paper;
    std::function<InkMap()> ink;
    std::function<std::optional<Content>()> content;
};

/// The cells of ink that lie clear of `box`, and so of the ragged edge of the paper.
std::vector<Box> ink_outside(const InkMap& ink, const Box& box) {
    const int gap = 3 * ink.cell_side() / 4;
    return ink.inked([&](const Box& cell) {
        return cell.x + cell.width + gap <= box.x || cell.x >= box.x + box.width + gap ||
               cell.y + cell.height + gap <= box.y || cell.y >= box.y + box.height + gap;
    });
}

/// `box`, widened to hold all ink, with room for the ends of its strokes.
Box with_ink(Box box, const InkMap& ink, const Extent& page) {
    const int room = 2 * ink.cell_side();
    for (const Box& cell : ink_outside(ink, box)) {
        const int left = std::clamp(cell.x - room, 0, box.x);
        const int top = std::clamp(cell.y - room, 0, box.y);
        const int right = std::clamp(cell.x + cell.width + room, box.x + box.width, page.width);
        const int bottom = std::clamp(cell.y + cell.height + room, box.y + box.height, page.height);
        box = {left, top, right - left, bottom - top};
    }
    return box;
}

/// Whether what seems the frame around `paper` is a drawn outline, within a plain margin.
bool is_outline(const Content& content, const Box& paper, const Extent& page) {
    const int right = content.box.x + content.box.width;
    return content.has_straight_sides && content.box.x > 0 && content.box.x < paper.x &&
           right < page.width && right > paper.x + paper.width;
}

std::optional<Box> kept_box(const Extent& page, Settings::What what, const Measures& measure) {
    std::optional<Box> inside;
    if (what != Settings::What::margin) {
        const Paper paper = measure.paper();
        if (what == Settings::What::frame) {
            inside = paper.box();
            return inside ? std::optional(with_ink(*inside, measure.ink(), page)) : std::nullopt;
        }
        if (paper.is_framed())
            inside = paper.box();
    }
    const std::optional<Content> content = measure.content();
    if (inside && !(content && is_outline(*content, *inside, page)) &&
        ink_outside(measure.ink(), *inside).empty())
        return inside;
    return content ? std::optional(content->box) : std::nullopt;
}

std::optional<Content> wait_for_content(Graph& graph, const Plane& in, const Settings& settings) {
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
    const auto is_straight = [&](std::size_t side) {
        return 2 * std::ranges::count(ends, least.at(side),
                                      [&](const auto& row) { return row.at(side); }) >
               rows.size();
    };
    return Content{{least[0], rows.begin, in.width - least[0] - least[1], rows.size()},
                   is_straight(0) && is_straight(1)};
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const auto box =
        kept_box(in, settings.what,
                 {.paper = [&] { return Paper::wait_for(graph, in); },
                  .ink = [&] { return InkMap::wait_for(graph, in, InkMap::Ink::strokes); },
                  .content = [&] { return wait_for_content(graph, in, settings); }});
    if (graph.is_rehearsal())
        return graph.add_copy(in);
    if (!box) {
        graph.surroundings().warn("trim would leave nothing of it, so it stays whole");
        return in;
    }
    graph.surroundings().note(
        fmt::format("trim keeps {}x{} at ({}, {})", box->width, box->height, box->x, box->y));
    return add_crop(graph, in, *box);
}

std::optional<Content> reference_content(const Image& image, const Settings& settings) {
    using reference::Place;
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
    const Box box{low[0], low[1], high[0] + 1 - low[0], high[1] + 1 - low[1]};
    const auto is_straight = [&](int x) {
        int balance = 0;
        for (int y = low[1]; y <= high[1]; ++y)
            balance += is_like({x, y}, blank) ? -1 : 1;
        return balance > 0;
    };
    return Content{box, is_straight(low[0]) && is_straight(high[0])};
}

Image trimmed(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    const Box box = kept_box(image.extent(), settings.what,
                             {.paper = [&] { return Paper::in(image); },
                              .ink = [&] { return InkMap::in(image, InkMap::Ink::strokes); },
                              .content = [&] { return reference_content(image, settings); }})
                        .value_or(Box{0, 0, image.width(), image.height()});
    return reference::Canvas(image).cropped(box);
}

/// A nearly flat margin, which is dark in half of the cases and may have a darker stroke. What it
/// surrounds may be made bright.
void draw_margin(Image& image, Random& random) {
    const auto depth = [&](int side) { return random.between(0, side / 4); };
    const std::array depths{depth(image.width()), depth(image.width()), depth(image.height()),
                            depth(image.height())};
    const int level = random.pick(std::array{0, 20, 128, 245});
    const bool is_paper = random.between(0, 1) == 1;
    const int stroke = random.between(-image.width(), image.width());
    const double unit = image.format().unit();
    image = reference::generate(image.extent(), [&](int x, int y, int c) {
        if (x < depths[0] || x >= image.width() - depths[1] || y < depths[2] ||
            y >= image.height() - depths[3])
            return x == stroke ? 0 : (level + (level > 0 ? random.between(0, 6) : 0)) * unit;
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
            "frame cuts off what is darker than level 85 around a page, with any dust on it. It "
            "stops short of writing, whether dark or light, and leaves a shadow into which the "
            "paper fades. Around a crooked page, wedges of frame remain, so deskew first. auto "
            "takes frame if it finds a level page that has a blank one and fills over a third of "
            "the picture. Else it takes margin, as for a dark outline within a plain margin. A "
            "picture that is all background stays whole, with a warning.",
        .missing = MissingRule::moves,
        .keeps_unit = true,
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
                .reference = trimmed,
                .links = [](const Settings&) { return Links{.follows_content = true}; },
            },
        .float_error = 0,
        .trials = {{""}, {"frame"}, {"4:color=transparent"}, {"color=130"}},
        .draw_for_test = draw_margin,
    };
}

} // namespace clfilter
