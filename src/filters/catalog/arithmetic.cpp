#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/filter.hpp"
#include "filters/passes/light.hpp"
#include "filters/passes/mix.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

enum class Raw { no, yes };

struct Settings {
    std::string picture;
    double amount;
    std::optional<Raw> raw;
};

void prepare(Settings& settings) {
    if (settings.picture.empty())
        throw Error(Fault::usage, "a picture is needed: @input, @NAME or a file");
}

Links links(const Settings& settings) {
    return {{settings.picture}};
}

/// Both pictures in one format. A filter that `mixes_colours` gets them in one colour space, and
/// with alpha if either has it. `filter` has a warning if their scales probably differ.
std::pair<Plane, Plane> add_alike(Graph& graph, const Plane& in, const Settings& settings,
                                  const std::string& filter, bool needs_one_scale,
                                  bool mixes_colours) {
    const Plane given = picture_like(graph, in, settings.picture, filter);
    const Plane other =
        mixes_colours && settings.raw != Raw::yes ? add_in_space_of(graph, given, in) : given;
    const Meaning meaning = std::max(in.meaning, other.meaning);
    if (needs_one_scale && !settings.raw && meaning != Meaning::shades &&
        in.format.is_float() != other.format.is_float())
        graph.surroundings().warn(
            fmt::format("{}: of the picture and {}, the integers are scaled so that white is 1, "
                        "but the floats may be counts; "
                        "add raw=yes to keep the integers' numbers, or raw=no if this is right",
                        filter, quote(settings.picture)));
    const bool alpha = in.format.has_alpha() || (mixes_colours && other.format.has_alpha());
    const PixelFormat format{std::max(in.format.colours(), other.format.colours()) +
                                 (alpha ? 1 : 0),
                             wider_sample(in.format, other.format)};
    const auto alike = [&](const Plane& plane) {
        return add_reformat(
            graph, graph.add_conversion(plane, format.sample, settings.raw == Raw::yes), format);
    };
    const Plane first = alike(in);
    return {first, alike(other)};
}

/// The same for a reference. Their channels may still differ.
std::pair<Image, Image> in_one_type(const Image& image, const Settings& settings,
                                    const PixelRules& rules) {
    const Image& other = reference::named(rules, settings.picture);
    const Sample sample =
        (other.format().bits() > image.format().bits() ? other : image).format().sample;
    return {reference::in_type(image, sample, settings.raw == Raw::yes),
            reference::in_type(other, sample, settings.raw == Raw::yes)};
}

Setting<Settings> picture_setting() {
    return {&Settings::picture,
            Parameter::path("picture", "@input, @NAME or a file, of the same size")};
}

Setting<Settings> raw_setting() {
    return {&Settings::raw,
            Parameter::choice(
                "raw", {"no", "yes"},
                "with yes the picture of the narrower type keeps its numbers, and not its white")};
}

/// `combine` is the reference, and gets two stored values and white.
Filter arithmetic(const std::string& name, std::string summary, Operation operation,
                  double (*combine)(double a, double b, double white)) {
    const bool is_scaling = operation == OPERATION_MULTIPLY || operation == OPERATION_DIVIDE;
    return {
        .name = name,
        .summary = std::move(summary),
        .example = "@blurred",
        .missing = MissingRule::combines,
        .is_local = true,
        .definition = Definition<Settings>{
            .parameters = {picture_setting(), raw_setting()},
            .prepare = prepare,
            .plan =
                [=](Graph& graph, const Plane& in, const Settings& settings) {
                    const auto [first, second] =
                        add_alike(graph, in, settings, name, !is_scaling, false);
                    const Plane result = add_arithmetic(graph, first, second, operation);
                    const bool stays_whole =
                        operation != OPERATION_DIVIDE && second.meaning == Meaning::file_integers;
                    return stays_whole ? result : result.as_fractions();
                },
            .reference =
                [combine](const Image& image, const Settings& settings, const PixelRules& rules) {
                    const auto both = in_one_type(image, settings, rules);
                    const int colours =
                        std::max(image.format().colours(), both.second.format().colours());
                    return reference::map_colours(both.first, colours, [&](int x, int y, int c) {
                        return combine(reference::colour(both.first, x, y, c),
                                       reference::colour(both.second, x, y, c),
                                       both.first.format().white());
                    });
                },
            .links = links,
        },
        .float_error = operation == OPERATION_DIVIDE ? 1e-6 : 0,
        .trials = {{"@other"}, {"@grey:raw=yes"}},
    };
}

Plane plan_blend(Graph& graph, const Plane& in, const Settings& settings) {
    const auto [first, second] = add_alike(graph, in, settings, "blend", true, true);
    KernelCall call = graph.vector_call("mix/blend", first, graph.light_rows());
    call.define_if(graph.weights_by_alpha(first.format), "WEIGHTED");
    return graph
        .add({.call = call,
              .inputs = {{"in", first}, {"other", second}},
              .constants = {{"amount", static_cast<float>(settings.amount)},
                            {"rest", static_cast<float>(1 - settings.amount)}},
              .output = first})
        .as_fractions();
}

Image blend(const Image& image, const Settings& settings, const PixelRules& rules) {
    const auto both = in_one_type(image, settings, rules);
    const PixelFormat a = both.first.format();
    const PixelFormat b = both.second.format();
    const int colours = std::max(a.colours(), b.colours());
    const Extent result =
        both.first.extent().with_channels(colours + (a.has_alpha() || b.has_alpha() ? 1 : 0));
    return reference::generate(result, [&](int x, int y, int c) {
        const bool weighs = c == colours || rules.alpha == Alpha::weighted;
        const double own =
            (1 - settings.amount) * (weighs ? reference::alpha(both.first, x, y) : 1);
        const double other = settings.amount * (weighs ? reference::alpha(both.second, x, y) : 1);
        if (c == colours)
            return own + other;
        return (own * reference::colour(both.first, x, y, c) +
                other * reference::colour(both.second, x, y, c)) /
               std::max(own + other, 1e-12);
    });
}

} // namespace

Filter add_filter() {
    return arithmetic("add", "This picture plus another", OPERATION_ADD,
                      [](double a, double b, double) { return a + b; });
}

Filter subtract_filter() {
    return arithmetic("subtract", "This picture minus another", OPERATION_SUBTRACT,
                      [](double a, double b, double) { return a - b; });
}

Filter multiply_filter() {
    return arithmetic("multiply", "This picture times another, with white as 1", OPERATION_MULTIPLY,
                      [](double a, double b, double white) { return a * b / white; });
}

Filter divide_filter() {
    return arithmetic("divide", "This picture over another, with white as 1 and x/0 as 0",
                      OPERATION_DIVIDE,
                      [](double a, double b, double white) { return b == 0 ? 0 : a * white / b; });
}

Filter difference_filter() {
    return arithmetic("difference", "How far this picture is from another", OPERATION_DIFFERENCE,
                      [](double a, double b, double) { return std::abs(a - b); });
}

Filter min_filter() {
    return arithmetic(
        "min", "The darker of this picture and another", OPERATION_MIN,
        [](double a, double b, double) { return std::isnan(b) ? b : std::min(a, b); });
}

Filter max_filter() {
    return arithmetic(
        "max", "The brighter of this picture and another", OPERATION_MAX,
        [](double a, double b, double) { return std::isnan(b) ? b : std::max(a, b); });
}

Filter blend_filter() {
    return {
        .name = "blend",
        .summary = "Mix this picture with another",
        .details = "Alpha is mixed too, and the result has it if either picture does.",
        .example = "@blurred:0.7",
        .missing = MissingRule::combines,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters = {picture_setting(),
                               {&Settings::amount,
                                Parameter::real("amount", 0, 1, "0.5", "the other picture's part")},
                               raw_setting()},
                .prepare = prepare,
                .plan = plan_blend,
                .reference = blend,
                .links = links,
            },
        .tolerance = 1,
        .trials = {{"@other:0.317"}, {"@grey:0.853"}},
    };
}

} // namespace clfilter
