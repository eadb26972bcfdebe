#include "base/numbers.hpp"
#include "base/text.hpp"
#include "cli/bench_options.hpp"
#include "cli/own_process.hpp"
#include "filters/chain.hpp"
#include "frontend/chain_options.hpp"
#include "frontend/json.hpp"
#include "frontend/shared_options.hpp"
#include "verify/tuning.hpp"

#include <algorithm>

namespace clfilter {
namespace {

constexpr std::array status_names{"ok", "wrong", "failed"};

Knob knob_from(const std::string& text) {
    const std::size_t equals = std::min(text.find('='), text.size());
    Knob knob{text.substr(0, equals)};
    for (const std::string_view value :
         split(std::string_view(text).substr(std::min(equals + 1, text.size())), ','))
        knob.values.emplace_back(trim(value));
    expect_value(!knob.name.empty() && std::ranges::count(knob.values, "") == 0,
                 "NAME=VALUE,VALUE...", text);
    return knob;
}

/// What `apply`, `bench` and `verify` take to run it.
std::vector<std::string> arguments_of(const Variant& variant) {
    std::vector<std::string> arguments = source_arguments(variant.source);
    arguments.insert(arguments.begin(), {"-f", variant.kernel});
    return arguments;
}

std::string pasted(const Variant& variant) {
    std::vector<std::string> words = arguments_of(variant);
    std::ranges::transform(words, words.begin(), shell_word);
    return join(words, " ");
}

std::string name_of(const std::string& settings) {
    return settings.empty() ? "(as given)" : printable(settings);
}

/// `subject` is the line that says what was timed. For a case, the winner is given by its settings.
std::string describe(const Tuning& tuning, const std::string& subject, bool is_case) {
    std::size_t width = 0;
    for (const Variant& variant : tuning.variants)
        width = std::max(width, name_of(variant.settings).size());
    std::string text =
        fmt::format("device  {}\n{}\n  {:{}} {:>9} {:>6} {:>7}\n", printable(tuning.device),
                    subject, "variant", width, "ms", "spread", "group");
    for (const Variant& variant : tuning.variants) {
        text += fmt::format("  {:{}} ", name_of(variant.settings), width);
        if (variant.status == Variant::Status::timed)
            text += fmt::format("{:9.4g} {:5.0f}% {:>7}\n", variant.time.command.ms,
                                100 * variant.time.spread, group_name(variant.time.command));
        else
            text += fmt::format("{}: {}\n", status_names.at(static_cast<int>(variant.status)),
                                printable(variant.cause));
    }
    const Variant& winner = tuning.variants[tuning.winner];
    const char* result = is_case ? "result" : "picture";
    text +=
        winner.settings == tuning.reference
            ? fmt::format("Nothing is clearly faster than {}, whose {} the others had to give:\n",
                          name_of(tuning.reference), result)
            : fmt::format("The winner is {:.2f}x as fast as {}, and gives the same {}:\n",
                          tuning.speedup, name_of(tuning.reference), result);
    return text + (is_case ? name_of(winner.settings) : printable(pasted(winner))) + "\n";
}

Json to_json(const Tuning& tuning, const Json& subject) {
    Json variants = Json::array();
    for (const Variant& variant : tuning.variants) {
        const bool is_timed = variant.status == Variant::Status::timed;
        variants.push_back({{"settings", variant.settings},
                            {"arguments", arguments_of(variant)},
                            {"status", status_names.at(static_cast<int>(variant.status))},
                            {"cause", is_timed ? Json() : Json(variant.cause)},
                            {"ms", is_timed ? Json(variant.time.command.ms) : Json()},
                            {"spread", is_timed ? Json(variant.time.spread) : Json()},
                            {"group", is_timed ? Json(group_name(variant.time.command)) : Json()}});
    }
    Json json{{"device", tuning.device}};
    json.update(subject);
    json.update({{"reference", tuning.reference},
                 {"winner", variants[tuning.winner]},
                 {"speedup", tuning.speedup},
                 {"variants", variants}});
    return json;
}

/// The place in `chain` of the one kernel that `wanted` names, or of its only one.
std::size_t step_named(const std::string& wanted, const std::vector<FilterText>& chain) {
    std::vector<std::size_t> found;
    std::vector<std::string> choices;
    for (std::size_t step = 0; step < chain.size(); ++step) {
        const std::string& text = chain[step].text;
        const auto path = kernel_path(text);
        if (!path)
            continue;
        const auto name = Words::parse(text.substr(path->size())).value("@kernel");
        choices.push_back(
            fmt::format("{} ({})", choices.size() + 1, printable(name.value_or(*path))));
        if (wanted.empty() || wanted == name || wanted == path ||
            parse_integer(wanted) == std::ssize(choices))
            found.push_back(step);
    }
    if (choices.empty())
        throw Error(Fault::usage, "the recipe has no kernel of your own to tune");
    if (found.size() != 1)
        throw Error(Fault::usage, "--kernel must name one of the kernels: {}", one_of(choices));
    return found[0];
}

class Tune : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"tune",
                "FILE.cl[:...] | RECIPE [PICTURE] | --suite FILE.toml CASE",
                "Find the fastest macros, arguments and work-groups that give a kernel's picture",
                {"tune my.cl", "tune my.cl photo.jpg --try TILE=8,16,32 --try @local=16x16,32x8",
                 "tune canny.recipe photo.jpg --kernel thin",
                 "tune --suite launches/suite.toml blur-1 --try UNROLL=2,4,8"}};
    }

    Options options() override {
        const auto take_knob = [this](const std::string& text) {
            Knob knob = knob_from(text);
            if (std::ranges::count(request_.knobs, knob.name, &Knob::name) > 0)
                throw Error(Fault::usage, "{} is given twice", quote(knob.name));
            request_.knobs.push_back(std::move(knob));
        };
        return Options{{"--try", "NAME=A,B...",
                        "Values for a macro, an argument or an @option; it may be repeated",
                        take_knob, true},
                       text_option(
                           "--kernel", "NAME",
                           "Which kernel of a recipe: its name, its file, or its number among them",
                           wanted_)} +
               picture_.options() + tolerance_options(request_.tolerance) +
               Options{timed_suite_option(suite_), timeout_option(request_.timeout),
                       json_option(json_)} +
               source_options(request_.source) + engine_options(engine_);
    }

    bool run(const Operands& operands, Console& console) override {
        console.drops_kernel_printf = true;
        if (!suite_.empty())
            return tune_case(operands, console);
        expect_operands(operands, 1, 2, "a kernel source");
        expect_kernel_or_recipe(operands[0]);
        request_.chain = filters_in({operands[0]});
        request_.step = step_named(wanted_, request_.chain);
        const Image picture = picture_.picture(std::span(operands).subspan(1));
        Runtime runtime = make_runtime(engine_);
        const Tuning tuning = tune_kernel(runtime, request_, picture, console);
        const Extent& extent = picture.extent();
        console.result(json_ ? json_line(to_json(tuning, {{"width", extent.width},
                                                          {"height", extent.height},
                                                          {"pixels", extent.format.name()}}))
                             : describe(tuning, "image   " + extent.name(), false));
        return true;
    }

private:
    bool tune_case(const Operands& operands, Console& console) {
        if (picture_.is_given() || !wanted_.empty())
            throw Error(Fault::usage, "a case of a --suite has its own kernel and data");
        const KernelTest test = launch_case(
            suite_, operands, {.source = request_.source, .tolerance = request_.tolerance});
        request_.chain = test.subject;
        request_.source = test.source;
        const LaunchRequest& launch =
            request_.launch.emplace(std::get<LaunchRequest>(test.reference));
        if (launch.expected.size() == launch.varying.size())
            throw Error(Fault::usage, About{printable(suite_)},
                        "the case {} compares no output, so a wrong variant could win",
                        quote(test.name));
        Runtime runtime = make_runtime(engine_);
        const Tuning tuning = tune_kernel(runtime, request_, {}, console);
        console.result(json_ ? json_line(to_json(tuning, {{"case", test.name}}))
                             : describe(tuning, "case    " + printable(test.name), true));
        return true;
    }

    std::string suite_;
    EngineOptions engine_ = default_engine_options();
    TuningRequest request_{.timeout = default_timeout};
    std::string wanted_;
    PictureOptions picture_;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> tune_command() {
    return std::make_unique<Tune>();
}

} // namespace clfilter
