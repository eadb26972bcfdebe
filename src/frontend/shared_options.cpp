#include "frontend/shared_options.hpp"

#include "base/numbers.hpp"
#include "base/os/machine.hpp"
#include "base/text.hpp"
#include "batch/output_conflicts.hpp"
#include "source/build_options.hpp"

namespace clfilter {

EngineOptions default_engine_options() {
    return {.device = find_environment_variable("CLFILTER_DEVICE").value_or("auto"),
            .cache_folder = ProgramCache::default_folder()};
}

Option device_option(EngineOptions& target) {
    Option option = text_option("--device", "DEVICE",
                                "auto, gpu, cpu, an index or part of a name (or CLFILTER_DEVICE)",
                                target.device);
    option.offers = {"auto", "gpu", "cpu"};
    return option;
}

Options engine_options(EngineOptions& target) {
    return {device_option(target),
            {"--no-cache", "", "Neither read nor write the program cache",
             [&target](const std::string&) { target.cache_folder.clear(); }}};
}

Options run_options(RunOptions& target) {
    return {choice_option<Border>("--border", "What lies outside the image (default clamp)",
                                  border_names, target.rules.border),
            choice_option<Alpha>("--alpha",
                                 "Whether blurs weight colour by alpha (default weighted)",
                                 alpha_names, target.rules.alpha),
            shape_option(target.shape),
            integer_option("--strip-rows", "Force the height of the strips that stream", 1,
                           longest_side, target.strip_rows)};
}

Options source_options(SourceOptions& target) {
    const auto take_flag = [&target](const std::string& text) {
        for (const std::string_view flag : split(trim(text), ' ')) {
            if (flag.empty() && !trim(text).empty())
                continue;
            if (!is_harmless_flag(flag))
                throw Error(
                    Fault::usage,
                    "must begin with -cl-, -W or -w, unlike {}; macros take -D, and folders -I",
                    quote(flag));
            target.build_options.emplace_back(flag);
        }
    };
    return {list_option("-I", "FOLDER", "Where else a kernel's includes are found",
                        target.include_folders),
            list_option("-D", "NAME[=VALUE]", "Define a macro for a kernel", target.defines),
            list_option("--redefine", "NAME=VALUE", "The same, in place of the file's own #define",
                        target.redefines),
            {"--build-option", "FLAG",
             "Pass a flag such as -cl-fast-relaxed-math to a kernel's compiler", take_flag, true},
            encoding_option(target.encoding)};
}

std::vector<std::string> source_arguments(const SourceOptions& options) {
    std::vector<std::string> arguments;
    for (const std::string& folder : options.include_folders)
        arguments.insert(arguments.end(), {"-I", folder});
    for (const std::string& define : options.defines)
        arguments.insert(arguments.end(), {"-D", define});
    for (const std::string& define : options.redefines)
        arguments.insert(arguments.end(), {"--redefine", define});
    for (const std::string& flag : options.build_options)
        arguments.push_back("--build-option=" + flag);
    if (!options.encoding.empty())
        arguments.insert(arguments.end(), {"--encoding", options.encoding});
    return arguments;
}

Option timeout_option(double& target) {
    return {"--timeout", "SECONDS",
            "The longest that one launch of your kernel may take (default 60)",
            [&target](const std::string& text) {
                target = parse_real(text).value_or(0);
                expect_value(target > 0, "a number of seconds above 0", text);
            }};
}

Options tolerance_options(Tolerance& target) {
    const auto take = [](std::optional<double>& part) {
        return [&part](const std::string& text) {
            part = parse_real(text);
            expect_value(part.value_or(-1) >= 0, "a number from 0", text);
        };
    };
    return {{"--tolerance", "X", "How far a value may be from the expected", take(target.absolute)},
            {"--relative-tolerance", "X", "And further, as a share of the largest value",
             take(target.relative)}};
}

Option shape_option(std::optional<Shape>& target) {
    static constexpr std::array choices{shape_names[0], shape_names[1], "auto"};
    return {"--shape", "auto|cpu|gpu", "Force a kernel shape, on any device",
            [&target](const std::string& text) {
                const auto shape = static_cast<Shape>(choice_value(text, choices));
                target = text == "auto" ? std::nullopt : std::optional(shape);
            }};
}

Option pixels_option(std::optional<PixelFormat>& target) {
    Option option{"--pixels", "FORMAT",
                  "gray, graya, rgb or rgba, then 8, 16 or 32f, such as rgba8",
                  [&target](const std::string& text) {
                      target = pixel_format_named(text);
                      expect_value(target.has_value(),
                                   "gray, graya, rgb or rgba followed by 8, 16 or 32f", text);
                  }};
    for (const PixelFormat format : pixel_formats())
        option.offers.push_back(format.name());
    return option;
}

Option encoding_option(std::string& target) {
    return text_option("--encoding", "NAME",
                       "A kernel source's encoding, such as CP932 (default: detect it)", target);
}

Option json_option(bool& target) {
    return flag_option("--json", "Print the result as JSON", target);
}

void expect_operands(const std::vector<std::string>& operands, std::size_t fewest, std::size_t most,
                     std::string_view what) {
    if (operands.size() < fewest)
        throw Error(Fault::usage, "{} is needed; see --help", what);
    if (operands.size() > most)
        throw Error(Fault::usage, "{} is one argument too many; see --help", quote(operands[most]));
}

void protect_input(const std::string& input, const std::string& output, std::string_view option) {
    if (is_same_file(input, output))
        throw Error(Fault::usage, About{printable(output)}, "{} would replace an input", option)
            .with_hint("give it another name");
}

} // namespace clfilter
