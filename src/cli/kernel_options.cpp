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

std::vector<std::string> source_arguments(const SourceOptions& options) {
    std::vector<std::string> arguments;
    for (const std::string& folder : options.include_folders)
        arguments.insert(arguments.end(), {"-I", folder});
    for (const std::string& define : options.defines)
        arguments.insert(arguments.end(), {"-D", define});
    if (!options.encoding.empty())
        arguments.insert(arguments.end(), {"--encoding", options.encoding});
    return arguments;
}

} // namespace clfilter
