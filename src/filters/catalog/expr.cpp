#include "base/error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "filters/filter.hpp"
#include "filters/passes/bands.hpp"
#include "filters/passes/missing.hpp"
#include "filters/passes/mix.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace clfilter {
namespace {

struct Settings {
    std::string text;
    std::set<int> bands; ///< The numbers of those that it names.
    bool names_colours = false;
};

/// The two expressions that have a CPU reference. They use every variable.
constexpr const char* known_expression =
    "a < 2 ? pow(v, 2.2) * (x + 1) / w + (r - g) * b * a - y / h / 4 : 0";
constexpr const char* known_of_bands = "b1 * (x + 1) / w - y / h";
constexpr int bands_in_a_plane = 4;
constexpr std::array band_planes{"in", "second", "third", "fourth"};

void find_variables(Settings& settings) {
    std::string words = settings.text;
    std::ranges::replace_if(
        words, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
    std::string_view other;
    for (const std::string_view word : split(words, ' ')) {
        settings.names_colours |= is_among(word, {"r", "g", "b"});
        other = is_among(word, {"v", "r", "g", "b", "a"}) ? word : other;
        const auto band = word.starts_with('b') ? parse_integer(word.substr(1)) : std::nullopt;
        if (band && (word[1] == '0' || *band > most_bands))
            throw Error(Fault::usage, "there is no {}: bands are named from b1 to b{}", word,
                        most_bands);
        if (band)
            settings.bands.insert(static_cast<int>(*band));
    }
    if (!settings.bands.empty() && !other.empty())
        throw Error(Fault::usage, "{} cannot stand beside bands", other)
            .with_hint("name its band too");
    if (const std::size_t most = band_planes.size() * bands_in_a_plane;
        settings.bands.size() > most)
        throw Error(Fault::usage, "{} bands are past the limit of {}", settings.bands.size(), most);
}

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
    find_variables(settings);
}

/// Grey planes of floats, as the channels of as few planes as hold them. The last is filled up.
std::vector<Plane> add_packed(Graph& graph, const std::vector<Plane>& greys) {
    const std::size_t channels = std::min<std::size_t>(greys.size(), bands_in_a_plane);
    std::vector<Plane> packed;
    for (std::size_t k = 0; k < greys.size() || k % channels != 0; ++k) {
        const Plane& grey = greys[std::min(k, greys.size() - 1)];
        if (k % channels == 0)
            packed.push_back(grey);
        else
            packed.back() =
                add_appended(graph, packed.back(), static_cast<int>(k % channels), grey);
    }
    return packed;
}

Plane plan_bands(Graph& graph, const Plane& in, const std::set<int>& numbers,
                 const std::string& text) {
    std::vector<std::string> defines{"EXPRESSION=" + text};
    std::vector<Plane> greys;
    std::optional<Plane> source; // Of missing samples.
    std::optional<Plane> gaps;
    for (const int number : numbers) {
        defines.push_back(fmt::format("b{}=bands[{}]", number, greys.size()));
        const Plane band = add_band(graph, in, number, "expr");
        greys.push_back(graph.add_conversion(band, Sample::f32));
        if (!band.missing)
            continue;
        source = band;
        const Plane own = add_gaps(graph, band);
        gaps = gaps ? add_either_gap(graph, *gaps, own) : own;
    }
    const std::vector<Plane> packed = add_packed(graph, greys);
    KernelCall call = graph.pixel_call("tone/expr_bands", packed[0]);
    call.define("BAND_COUNT", static_cast<int>(greys.size()));
    call.defines.insert(call.defines.end(), defines.begin(), defines.end());
    call.users_text = "expr:" + text;
    Pass pass{.call = call, .output = greys[0]};
    for (std::size_t i = 0; i < band_planes.size(); ++i)
        pass.inputs.emplace_back(band_planes.at(i), packed[std::min(i, packed.size() - 1)]);
    const Plane result = graph.add(pass).as_fractions();
    return source && gaps ? add_restored(graph, result, *gaps, missing_in(result, *source))
                          : result;
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    std::string text = settings.text;
    std::erase_if(text, [](char c) { return c == '\r'; });
    std::replace(text.begin(), text.end(), '\n', ' ');
    if (!settings.bands.empty())
        return plan_bands(graph, in, settings.bands, text);
    KernelCall call = graph.run_call("tone/expr", in, in.format.channels, 1);
    call.defines.push_back("EXPRESSION=" + text);
    call.users_text = "expr:" + text;
    return graph.add({.call = call, .inputs = {{"in", in}}, .output = in}).as_fractions();
}

Links links(const Settings& settings) {
    return {.picks_colours = settings.names_colours, .picks_bands = !settings.bands.empty()};
}

Image expr(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    if (settings.text == known_of_bands)
        return reference::generate(image.extent().with({1, Sample::f32}), [&](int x, int y, int) {
            return reference::band(image, x, y, 1) / image.format().white() * (x + 1) /
                       image.width() -
                   1.0 * y / image.height();
        });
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
                   "to 0..1, and NaN gives 0. In place of v, r, g, b and a it may name up to 16 "
                   "bands, as b1, b2 and so on. The result is then one grey picture of floats.",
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
        .trials = {{known_expression}, {known_of_bands}},
    };
}

} // namespace clfilter
