#include "binding/chain_request.hpp"

#include "base/text.hpp"
#include "binding/user_kernel.hpp"

namespace clfilter {

ChainRequest::ChainRequest(const std::vector<std::string>& filters, const SourceOptions& options,
                           Reporter& reporter) {
    for (const std::string& text : filters) {
        const auto path = kernel_path(text);
        if (!path) {
            steps_.emplace_back(parse_step(text));
            continue;
        }
        if (*path != text)
            throw Error(Fault::usage, "{}: a kernel takes no parameters; give constants with -D",
                        printable(text));
        ProgramText source = load_program_text(*path, options);
        reporter.diagnostic(source.warnings());
        steps_.emplace_back(std::move(source));
    }
}

Chain ChainRequest::bind(Engine& engine) const {
    Chain chain;
    for (const auto& step : steps_) {
        const auto* source = std::get_if<ProgramText>(&step);
        chain.push_back(source ? bind_user_kernel(engine, *source) : std::get<Step>(step));
    }
    return chain;
}

} // namespace clfilter
