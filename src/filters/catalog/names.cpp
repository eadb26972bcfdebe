#include "base/error.hpp"
#include "base/os/paths.hpp"
#include "base/text.hpp"
#include "filters/chain.hpp"
#include "filters/reference.hpp"

namespace clfilter {
namespace {

struct Named {
    std::string text;
};

void prepare_name(Named& settings) {
    std::string& name = settings.text;
    if (name.starts_with('@'))
        name.erase(0, 1);
    if (!is_picture_name(name))
        throw Error(Fault::usage, "a name has letters, digits, - and _, unlike {}", quote(name));
    if (name == "input")
        throw Error(Fault::usage, "@input always names the chain's input");
}

void prepare_saving(Saving& saving) {
    if (saving.suffix.empty() && saving.format.empty())
        throw Error(Fault::usage, "a suffix is needed, as in save:suffix=-large");
    if (name_start(saving.suffix) > 0)
        throw Error(Fault::usage, "the suffix is part of a file's name, so it cannot have a slash");
    saving.format = lower_case(saving.format.substr(saving.format.starts_with('.') ? 1 : 0));
}

template <typename Settings>
Image unchanged(const Image& image, const Settings& /*settings*/, const PixelRules& /*rules*/) {
    return image;
}

} // namespace

Filter keep_filter() {
    return {
        .name = "keep",
        .summary = "Name the current picture, for later filters to use as @NAME",
        .example = "sharp",
        .missing = MissingRule::own,
        .labels = LabelRule::moves,
        .keeps_unit = true,
        .is_local = true,
        .definition = Definition<Named>{
            .parameters = {{&Named::text, {.name = "name", .help = "letters, digits, - and _"}}},
            .prepare = prepare_name,
            .plan =
                [](Graph& graph, const Plane& in, const Named& settings) {
                    graph.name(settings.text, in);
                    return in;
                },
            .reference = unchanged<Named>,
            .links = [](const Named& settings) { return Links{.name = settings.text}; },
        },
        .float_error = 0,
        .trials = {{"a"}},
    };
}

Filter use_filter() {
    return {
        .name = "use",
        .summary = "Go on from another picture",
        .example = "@input",
        .missing = MissingRule::own,
        .labels = LabelRule::moves,
        .is_local = true,
        .definition = Definition<Named>{
            .parameters = {{&Named::text, Parameter::path("picture", "@input, @NAME or a file")}},
            .plan = [](Graph& graph, const Plane&,
                       const Named& settings) { return graph.picture(settings.text); },
            .reference =
                [](const Image&, const Named& settings, const PixelRules& rules) {
                    return reference::named(rules, settings.text);
                },
            .links =
                [](const Named& settings) {
                    return Links{.pictures = {settings.text},
                                 .computes = !settings.text.starts_with('@')};
                },
        },
        .float_error = 0,
        .trials = {{"@small"}},
    };
}

Filter save_filter() {
    return {
        .name = "save",
        .summary = "Also write the current picture, under the output's name with a suffix",
        .example = "suffix=-large",
        .missing = MissingRule::own,
        .labels = LabelRule::moves,
        .keeps_unit = true,
        .definition = Definition<Saving>{
            .parameters =
                {{&Saving::suffix, {.name = "suffix", .help = "it stands before the extension"}},
                 {&Saving::format,
                  {.name = "format", .help = "an extension; without it, the output's"}},
                 {&Saving::quality,
                  Parameter::integer("quality", 1, 100, "",
                                     "for JPEG, WebP and AVIF; without it, the output's")}},
            .prepare = prepare_saving,
            .plan =
                [](Graph& graph, const Plane& in, const Saving&) {
                    graph.surroundings().save(graph, in);
                    return in;
                },
            .reference = unchanged<Saving>,
            .links = [](const Saving& saving) { return Links{.saving = saving}; },
        },
        .float_error = 0,
        .trials = {{"-a"}},
    };
}

} // namespace clfilter
