#include "base/controls.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/filter.hpp"
#include "filters/passes/bands.hpp"
#include "filters/passes/missing.hpp"
#include "filters/passes/mix.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <algorithm>

namespace clfilter {
namespace {

struct Channel {
    enum class Name { red, green, blue, alpha };
    std::optional<Name> name;
    std::optional<int> band;
};

struct Merge {
    std::vector<std::string> pictures;
};

struct Mask {
    std::string picture;
};

void prepare_channel(Channel& settings) {
    if (settings.name && settings.band)
        throw Error(Fault::usage, "give either a name or a band");
}

Plane plan_channel(Graph& graph, const Plane& in, const Channel& settings) {
    if (settings.name == Channel::Name::alpha)
        return add_channels(graph, in, {in.format.has_alpha() ? in.format.colours() : -1})
            .as_shades();
    const int colour =
        static_cast<int>(settings.name.value_or(Channel::Name::red)) % in.format.colours();
    return add_band(graph, in, settings.band.value_or(colour + 1), "channel");
}

Image channel(const Image& image, const Channel& settings, const PixelRules& /*rules*/) {
    return reference::generate(image.extent().with_channels(1), [&](int x, int y, int) {
        return settings.band ? reference::band(image, x, y, *settings.band)
               : settings.name == Channel::Name::alpha
                   ? reference::alpha(image, x, y)
                   : reference::colour(
                         image, x, y, static_cast<int>(settings.name.value_or(Channel::Name::red)));
    });
}

void prepare_merge(Merge& settings) {
    if (settings.pictures.size() < 2 || settings.pictures.size() > 4 ||
        std::ranges::count(settings.pictures, "") > 0)
        throw Error(Fault::usage,
                    "it takes 2, 3 or 4 pictures between commas, as in merge:@r,@g,@b");
}

Plane plan_merge(Graph& graph, const Plane& /*in*/, const Merge& settings) {
    const Plane first = graph.picture(settings.pictures[0]);
    std::vector<Plane> parts;
    PixelFormat grey{1, Sample::u8};
    for (const std::string& text : settings.pictures) {
        const Plane& part = parts.emplace_back(picture_like(graph, first, text, "merge"));
        if (part.format.colours() != 1)
            throw Error(Fault::file, "merge: {} is not grey but {}", quote(text),
                        part.format.name())
                .with_hint("take a channel of it, or its gray, and keep that");
        grey.sample = wider_sample(grey, part.format);
    }
    const auto merged = [&](Sample sample, const Plan& take) {
        const auto part = [&](int i) {
            return add_reformat(graph, take(graph, parts[i]), {1, sample});
        };
        Plane result = part(0);
        for (int count = 1; count < std::ssize(parts); ++count)
            result = add_appended(graph, result, count, part(count));
        return result;
    };
    Plane result = merged(grey.sample, [](Graph&, const Plane& part) { return part; });
    if (std::ranges::count(parts, Meaning::file_integers, &Plane::meaning) != std::ssize(parts))
        result = result.as_fractions();
    const auto has_missing = [](const Plane& part) { return part.missing.has_value(); };
    if (result.format.has_alpha() && has_missing(parts.back()))
        throw Error(Fault::file, "merge: {} has missing samples, so it cannot be alpha",
                    quote(settings.pictures.back()))
            .with_hint("{} none takes them for numbers", Control::nodata);
    const auto source = std::ranges::find_if(parts, has_missing);
    if (source == parts.end())
        return result;
    const Plane gaps =
        merged(Sample::f32, [](Graph& own, const Plane& part) { return add_marked(own, part); });
    return add_restored(graph, result, gaps, missing_in(result, *source, true));
}

Image merge(const Image& /*image*/, const Merge& settings, const PixelRules& rules) {
    Extent result = reference::named(rules, settings.pictures[0]).extent();
    for (const std::string& text : settings.pictures)
        if (const PixelFormat format = reference::named(rules, text).format();
            format.bits() > result.format.bits())
            result.format = format;
    return reference::generate(
        result.with_channels(static_cast<int>(settings.pictures.size())), [&](int x, int y, int c) {
            const Image& part = reference::named(rules, settings.pictures[c]);
            return part.value(x, y, 0) * result.format.white() / part.format().white();
        });
}

Plane plan_mask(Graph& graph, const Plane& in, const Mask& settings) {
    const Plane grey = add_gray(graph, picture_like(graph, in, settings.picture, "mask"), false);
    return add_appended(graph, in, in.format.colours(),
                        graph.add_conversion(grey, in.format.sample))
        .as_fractions();
}

Image mask(const Image& image, const Mask& settings, const PixelRules& rules) {
    const int colours = image.format().colours();
    const Image alpha = reference::in_type(
        reference::gray(reference::named(rules, settings.picture)), image.format().sample);
    return reference::generate(image.extent().with_channels(colours + 1), [&](int x, int y, int c) {
        return c < colours ? image.value(x, y, c) : alpha.value(x, y, 0);
    });
}

} // namespace

Filter channel_filter() {
    Parameter name = Parameter::choice("name", {"r", "g", "b", "a"}, "red, green, blue or alpha");
    name.synonyms = {{"red", "r"}, {"green", "g"}, {"blue", "b"}, {"alpha", "a"}};
    return {
        .name = "channel",
        .summary = "Take one channel or band, as a grey picture",
        .details = "Each colour of a grey picture is its grey. Without alpha, a gives white.",
        .example = "b",
        .missing = MissingRule::own,
        .labels = LabelRule::picks,
        .keeps_unit = true,
        .is_local = true,
        .definition =
            Definition<Channel>{
                .parameters = {{&Channel::name, name},
                               {&Channel::band,
                                Parameter::integer("band", 1, most_bands, "",
                                                   "in place of a name: its number among the "
                                                   "file's colours, bands and alpha")}},
                .prepare = prepare_channel,
                .plan = plan_channel,
                .reference = channel,
                .links =
                    [](const Channel& settings) {
                        return Links{.picks_colours = !settings.band,
                                     .picks_bands = settings.band.has_value()};
                    },
            },
        .float_error = 0,
        .trials = {{"g"}, {"a"}, {"1"}},
    };
}

Filter merge_filter() {
    return {
        .name = "merge",
        .summary = "Join grey pictures as the channels of one",
        .details =
            "Two give grey and alpha, three RGB and four RGBA. The current picture is one of "
            "them only if it is named.",
        .example = "@b,@g,@r",
        .missing = MissingRule::own,
        .is_local = true,
        .definition =
            Definition<Merge>{
                .parameters = {{&Merge::pictures,
                                Parameter::path("pictures",
                                                "each @input, @NAME or a file, separated by commas",
                                                Parameter::Paths::several)}},
                .prepare = prepare_merge,
                .plan = plan_merge,
                .reference = merge,
                .links = [](const Merge& settings) { return Links{settings.pictures}; },
            },
        .float_error = 0,
        .trials = {{"@grey,@grey2,@grey"}, {"@grey2,@grey,@grey,@grey2"}},
    };
}

Filter rgb_filter() {
    return {
        .name = "rgb",
        .summary = "Make exactly three channels",
        .details =
            "Grey becomes three equal colours. Alpha is dropped, which shows the colours that "
            "it hid; flatten covers them first.",
        .missing = MissingRule::moves,
        .keeps_unit = true,
        .is_local = true,
        .definition = Definition<>{
            .plan =
                [](Graph& graph, const Plane& in, NoSettings) {
                    return add_reformat(graph, in, {3, in.format.sample});
                },
            .reference =
                [](const Image& image, NoSettings, const PixelRules&) {
                    return reference::generate(
                        image.extent().with_channels(3),
                        [&](int x, int y, int c) { return reference::colour(image, x, y, c); });
                },
        },
        .float_error = 0,
    };
}

Filter mask_filter() {
    return {
        .name = "mask",
        .summary = "Take the grey of another picture as alpha",
        .details = "White is opaque. It replaces any alpha that was there.",
        .example = "@blurred",
        .missing = MissingRule::by_sample,
        .keeps_unit = true,
        .is_local = true,
        .definition =
            Definition<Mask>{
                .parameters = {{&Mask::picture,
                                Parameter::path("picture",
                                                "@input, @NAME or a file, of the same size")}},
                .plan = plan_mask,
                .reference = mask,
                .links = [](const Mask& settings) { return Links{{settings.picture}}; },
            },
        .tolerance = 1,
        .float_error = 0,
        .trials = {{"@other"}},
    };
}

} // namespace clfilter
