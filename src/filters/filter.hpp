#pragma once

#include "base/random.hpp"
#include "filters/missing_rule.hpp"
#include "filters/settings.hpp"
#include "graph/graph.hpp"
#include "image/image.hpp"

#include <limits>

namespace clfilter {

/// For a filter that has no parameters.
struct NoSettings {};

/// A further output of a chain.
struct Saving {
    std::string suffix;
    std::string format; ///< An extension, or empty for that of the main output.
    std::optional<int> quality;
};

/// How the pages along an axis of a stack become one.
struct Projection {
    enum class Method { max, min, mean, sum };

    Method method = Method::max;
    char axis = 0; ///< 0 for z, or else t, or else the only one.
};

/// What a filter does with samples that are Codes.
enum class LabelRule {
    refuses,
    picks, ///< Each result is one of its samples.
    moves, ///< It never looks at them, so they may have any type. Its plan heeds `Plane::codes`.
};

/// What a step has to do with other pictures than the current one. It is known before any is read.
struct Links {
    std::vector<std::string> pictures; ///< Those that it takes: `@NAME`, or a file's path.
    std::string name;                  ///< The one that it gives, or empty.
    std::optional<Saving> saving;
    bool picks_colours = false; ///< It names red, green or blue, so it cannot run band by band.
    /// Its plan waits for a measurement. Each band would move in another way, so the same holds.
    bool follows_content = false;
    bool picks_bands = false; ///< It makes one grey picture from bands that it names by number.
    /// With these settings it makes numbers of its own, despite its LabelRule. One that moves
    /// pixels does not for labels.
    bool computes = false;
    bool fills = false;             ///< It may add pixels that lie outside the picture.
    bool reads_like_pillow = false; ///< The input is not turned, and its CMYK has no profile.
    bool draws = false;             ///< It follows `PixelRules::draw`.
    Over over = Over::page;
    std::optional<Projection> projection;
};

/// What a filter does, in terms of its own type of settings.
template <typename Settings = NoSettings>
struct Definition {
    std::vector<Setting<Settings>> parameters;
    /// Checks the values against each other and reads any file, once. It throws usage Errors.
    std::function<void(Settings&)> prepare;
    /// See Plan.
    std::function<Plane(Graph&, const Plane&, const Settings&)> plan;
    /// The same in plain loops, which share no arithmetic with the plan or the kernels.
    std::function<Image(const Image&, const Settings&, const PixelRules&)> reference;
    /// For a filter that makes a picture smaller: by what factor a decoder may do so first. Its
    /// plan must then heed `Plane::shrinking`.
    std::function<int(const Extent&, const Settings&)> most_shrinking;
    std::function<Links(const Settings&)> links;
};

/// A filter's plan and reference, with the settings filled in.
struct Action {
    Plan plan;
    std::function<Image(const Image&, const PixelRules&)> reference;
    std::function<int(const Extent&)> most_shrinking;
    Links links;
};

/// A Definition, whatever its type of settings.
struct AnyDefinition {
    std::vector<Parameter> parameters;
    std::function<Action(const Values&)> bind;

    AnyDefinition() = default;
    template <typename Settings>
    AnyDefinition(const Definition<Settings>& typed) {
        for (const Setting<Settings>& setting : typed.parameters)
            parameters.push_back(setting.parameter);
        bind = [typed](const Values& values) -> Action {
            const auto settings = std::make_shared<Settings>();
            for (std::size_t i = 0; i < typed.parameters.size(); ++i)
                if (values[i])
                    typed.parameters[i].assign(*settings, *values[i]);
            if (typed.prepare)
                typed.prepare(*settings);
            return {[settings, plan = typed.plan](Graph& graph, const Plane& in) {
                        return plan(graph, in, *settings);
                    },
                    [settings, reference = typed.reference](const Image& image,
                                                            const PixelRules& rules) {
                        return reference(image, *settings, rules);
                    },
                    [settings, most = typed.most_shrinking](const Extent& extent) {
                        return most ? most(extent, *settings) : 1;
                    },
                    typed.links ? typed.links(*settings) : Links()};
        };
    }
};

/// Settings that `verify` tries.
struct Trial {
    std::string settings; ///< As they would follow "name:".
    /// A bound on the test images, where the reference is slow.
    int most_pixels = std::numeric_limits<int>::max();
    bool exact = false; ///< These settings need none of the filter's tolerance.
    /// It is the one that is also tried at the size of a photograph. Without one, the first is.
    bool on_photograph = false;
    bool only_8_bits = false; ///< They refuse other samples, and missing ones.
};

/// All that is known of a filter. Parsing, help, docs and the cases of `verify` come from here.
struct Filter {
    std::string name;
    std::string summary;
    std::string details; ///< The exact definition, where the summary is not it.
    std::string example; ///< The settings of its picture in the docs.
    /// The sample types that its plan takes. Any other is first converted to the last of these.
    std::vector<Sample> takes{Sample::u8, Sample::u16, Sample::f32};
    MissingRule missing = MissingRule::refuses;
    LabelRule labels = LabelRule::refuses;
    /// Whether its plan takes them through `add_conclusion`. It then gets the last parameter
    /// "over".
    bool takes_statistics = false;
    /// Whether it compares samples, or their differences, with its first parameter that is a level.
    bool compares_levels = false;
    /// Whether its results measure what its input does, in the same unit: heights stay heights.
    bool keeps_unit = false;
    /// Whether a result depends only on the pixels that its passes reach, and not on its place. A
    /// plan that takes statistics or opens a file shows that in its graph.
    bool is_local = false;
    AnyDefinition definition;
    /// By how many stored values the device may differ from the reference, in integers.
    int tolerance = 0;
    /// The same in floats, as a part of the input's largest size, or of the expected value if that
    /// is larger. Unless it is 0, NaN and the infinities may stand for each other.
    double float_error = 1e-5;
    /// Whether its result does not grow with its input, so that the error is a part of white.
    bool rescales = false;
    /// It compares a real number with a threshold, and its reference follows `PixelRules::lean`.
    bool has_close_calls = false;
    std::vector<Trial> trials{Trial{}};
    /// Draws into a test image what the filter looks for, if random content would not have it.
    std::function<void(Image&, Random&)> draw_for_test;
    /// If set, why it cannot be used on this machine, or empty.
    std::string (*obstacle)() = nullptr;
    /// If set, it gives our form of a first value that is written as other tools have it.
    std::string (*respell)(std::string_view value) = nullptr;

    [[nodiscard]] const std::vector<Parameter>& parameters() const { return definition.parameters; }
};

} // namespace clfilter
