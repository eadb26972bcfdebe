#include "cli/kernel_options.hpp"

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

namespace clfilter {

Option timeout_option(double& target) {
    return {"--timeout", "SECONDS",
            "The longest that one launch of your kernel may take (default 60)",
            [&target](const std::string& text) {
                target = parse_real(text).value_or(0);
                if (target <= 0)
                    throw Error(Fault::usage, "must be a number of seconds above 0, not {}",
                                quote(text));
            }};
}

Options tolerance_options(Tolerance& target) {
    const auto take = [](std::optional<double>& part) {
        return [&part](const std::string& text) {
            part = parse_real(text);
            if (part.value_or(-1) < 0)
                throw Error(Fault::usage, "must be a number from 0, not {}", quote(text));
        };
    };
    return {{"--tolerance", "X", "How far a value may be from the expected", take(target.absolute)},
            {"--relative-tolerance", "X", "And further, as a share of the largest value",
             take(target.relative)}};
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

} // namespace clfilter
