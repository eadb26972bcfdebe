#include "filters/canvas_reference.hpp"
#include "filters/filter.hpp"
#include "filters/gravity.hpp"
#include "filters/passes/light.hpp"
#include "filters/passes/mix.hpp"
#include "filters/reference.hpp"
#include "image/convert.hpp"
#include "image/lettering.hpp"

namespace clfilter {
namespace {

constexpr std::size_t longest_text = 10'000;

struct Settings {
    std::string words;
    Gravity gravity;
    std::optional<int> size;
    std::vector<double> colour;
    std::vector<double> outline;
    std::vector<double> background;
    std::string font;
    std::optional<int> margin;
    double opacity;
};

std::optional<Lettering::Colour> unless_transparent(const std::vector<double>& levels) {
    return levels.size() == 3 ? std::optional(Lettering::Colour{levels[0], levels[1], levels[2]})
                              : std::nullopt;
}

void prepare(Settings& settings) {
    const std::string& words = settings.words;
    if (words.empty())
        throw Error(Fault::usage, "some words are needed, as in text:Hello");
    if (words.size() > longest_text)
        throw Error(Fault::usage, "it takes at most {} bytes", longest_text);
    if (printable_lines(words) != words || printable(settings.font) != settings.font)
        throw Error(Fault::usage, "{} has control characters, or is not UTF-8",
                    quote(words + settings.font));
    expect_lettering();
    if (!has_font(settings.font))
        throw Error(Fault::usage, "there is no font {}", quote(settings.font))
            .with_hint("fc-list lists them");
    if (draw_letters(words, {.size = 4, .width = 4000, .font = settings.font}).lacks_font)
        throw Error(Fault::usage, "no installed font has all the characters of {}", quote(words))
            .with_hint(
                "install one, such as those of the packages fonts-noto-core and fonts-noto-cjk");
}

/// The letters, grey if they have no colour, and where they lie in a picture of this extent.
std::pair<Image, Box> caption(const Settings& settings, const Extent& under) {
    using enum Gravity;
    const int size = settings.size.value_or(std::max(std::min(under.width, under.height) / 16, 10));
    const int margin = settings.margin.value_or(size / 2);
    const auto is_any = [&](std::initializer_list<Gravity> sides) {
        return std::ranges::count(sides, settings.gravity) > 0;
    };
    Lettering style{.size = static_cast<double>(size),
                    .width = under.width - 2 * margin,
                    .align = is_any({west, northwest, southwest})   ? Lettering::Align::left
                             : is_any({east, northeast, southeast}) ? Lettering::Align::right
                                                                    : Lettering::Align::center,
                    .font = settings.font,
                    .colour = unless_transparent(settings.colour).value_or(Lettering::Colour()),
                    .outline = unless_transparent(settings.outline),
                    .background = unless_transparent(settings.background)};
    if (settings.outline.empty() && !style.background)
        style.outline.emplace().fill(
            0.299 * style.colour[0] + 0.587 * style.colour[1] + 0.114 * style.colour[2] < 64 ? 255
                                                                                             : 0);
    Image letters = draw_letters(settings.words, style).picture;
    bool is_grey = true;
    for (auto pixel = letters.bytes(); !pixel.empty(); pixel = pixel.subspan(4))
        is_grey &= pixel[0] == pixel[1] && pixel[1] == pixel[2];
    const Box box = box_within(letters.extent(), under, settings.gravity, margin);
    return {is_grey ? converted(letters, {2, Sample::u8}) : std::move(letters), box};
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const auto [letters, box] = caption(settings, in);
    if (box.x < 0 || box.y < 0 || box.x + box.width > in.width || box.y + box.height > in.height)
        graph.surroundings().warn(fmt::format(
            "text: it does not fit in a picture of {}x{}, and is cut off", in.width, in.height));
    const Plane top = graph.add({.call = graph.pixel_call("mix/from_table", letters.extent()),
                                 .constants = {{"pixels", Table::of(Bytes(letters.bytes().begin(),
                                                                          letters.bytes().end()))}},
                                 .output = letters.extent()});
    return add_overlay(graph, in, add_in_space_of(graph, top, in), box, settings.opacity);
}

Image text(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    const auto [letters, box] = caption(settings, image.extent());
    return reference::overlaid(image, reference::in_type(letters, image.format().sample), box,
                               settings.opacity);
}

Parameter colour_parameter(std::string name, std::string help) {
    Parameter parameter = Parameter::background(std::move(name), std::move(help));
    parameter.other_names.clear();
    return parameter;
}

Parameter place_parameter() {
    Parameter parameter = gravity_parameter("where it lies; top-left and the like work too");
    parameter.default_value = "south";
    return parameter;
}

} // namespace

Filter text_filter() {
    return {
        .name = "text",
        .summary = "Write a caption, in any script that the system has a font for",
        .details =
            "The words are never markup, and may have colons. They end where a colon, a name and = "
            "follow; there \\: keeps a colon in them. Lines break at the picture's edges, and at a "
            "real line end, which a shell writes as $'\\n'.",
        .example = "Coffee:size=40:font=DejaVu Sans",
        .missing = MissingRule::refuses,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::words,
                      {.name = "words", .help = "up to 10,000 bytes of UTF-8", .is_prose = true}},
                     {&Settings::gravity, place_parameter()},
                     {&Settings::size,
                      Parameter::integer("size", 1, 10'000, "",
                                         "in pixels; without it, a sixteenth of the shorter side")},
                     {&Settings::colour,
                      {.name = "color",
                       .type = Parameter::Type::colour,
                       .default_value = "white",
                       .help = "of the letters"}},
                     {&Settings::outline,
                      colour_parameter("outline", "around them; without it or a background, black, "
                                                  "or white around dark letters")},
                     {&Settings::background,
                      colour_parameter("background", "of a box behind them")},
                     {&Settings::font,
                      {.name = "font", .help = "a family, perhaps with a style, as in Serif Bold"}},
                     {&Settings::margin,
                      Parameter::integer(
                          "margin", 0, longest_side, "",
                          "pixels between it and the edges; without it, half its size")},
                     {&Settings::opacity,
                      Parameter::real("opacity", 0, 1, "1", "multiplies its alpha")}},
                .prepare = prepare,
                .plan = plan,
                .reference = text,
            },
        .tolerance = 1,
        .trials = {{"Ag"},
                   {"a b:gravity=northwest:size=9:margin=1:color=red:background=blue:opacity=0.7"}},
        .obstacle =
            [] {
                const std::string problem = lettering_problem();
                return problem.empty() && draw_letters("Ag", {.width = 100}).lacks_font
                           ? "no font is installed"
                           : problem;
            },
    };
}

} // namespace clfilter
