#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/filter.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

struct Settings {
    std::string text;
};

/// The one expression that has a CPU reference. It uses every variable.
constexpr const char* known_expression =
    "a < 2 ? pow(v, 2.2) * (x + 1) / w + (r - g) * b * a - y / h / 4 : 0";

/// The text is placed inside parentheses, on one line, and must stay there.
void prepare(Settings& settings) {
    const std::string& text = settings.text;
    int depth = 0;
    for (const char c : text) {
        depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        if (depth < 0)
            break;
    }
    if (depth != 0)
        throw Error(Fault::usage, "the parentheses of {} do not pair up", quote(text));
    for (const char* foreign : {";", "{", "}", "#", "\\", "/*", "//"})
        if (contains(text, foreign))
            throw Error(Fault::usage,
                        "{} cannot stand in an expression; for statements, write a .cl file",
                        quote(foreign));
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    std::string text = settings.text;
    std::erase_if(text, [](char c) { return c == '\r'; });
    std::replace(text.begin(), text.end(), '\n', ' ');
    KernelCall call = graph.run_call("tone/expr", in, in.format.channels, 1);
    call.defines.push_back("EXPRESSION=" + text);
    call.users_text = "expr:" + text;
    return graph.add({.call = call, .inputs = {{"in", in}}, .output = in}).as_fractions();
}

Links links(const Settings& settings) {
    std::string words = settings.text;
    std::ranges::replace_if(
        words, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
    return {.picks_colours = std::ranges::any_of(split(words, ' '), [](std::string_view word) {
                return is_among(word, {"r", "g", "b"});
            })};
}

Image expr(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    if (settings.text != known_expression)
        throw Error(Fault::usage, "expr has no CPU reference for {}", quote(settings.text));
    const double white = image.format().white();
    return reference::map_colours(image, [&](int x, int y, int c) {
        const auto colour = [&](int channel) {
            return reference::colour(image, x, y, channel) / white;
        };
        const double a = reference::alpha(image, x, y) / white;
        return white * (std::pow(colour(c), 2.2) * (x + 1) / image.width() +
                        (colour(0) - colour(1)) * colour(2) * a - 1.0 * y / image.height() / 4);
    });
}

} // namespace

Filter expr_filter() {
    return {
        .name = "expr",
        .summary = "Compute each colour sample with an OpenCL C expression",
        .details = "It may use v (this sample), r, g, b and a, each from 0 to 1, and x, y, w and "
                   "h, in pixels. All are floats. In a picture of integers the result is clipped "
                   "to 0..1, and NaN gives 0.",
        .example = "v * (1 - 2.5 * pow(hypot(x / w - 0.5, y / h - 0.5), 2))",
        .missing = MissingRule::by_sample,
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::text,
                                {.name = "text", .help = "all that follows the first colon"}}},
                .prepare = prepare,
                .plan = plan,
                .reference = expr,
                .links = links,
            },
        .tolerance = 1,
        .float_error = 1e-4,
        .trials = {{known_expression}},
    };
}

} // namespace clfilter
