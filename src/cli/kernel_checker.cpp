#include "cli/kernel_checker.hpp"

#include "base/os/filesystem.hpp"
#include "base/os/subprocess.hpp"
#include "frontend/shared_options.hpp"
#include "user_kernel/check/deep_check.hpp"

#include <fmt/format.h>

namespace clfilter {
namespace {

std::vector<std::string> simulated(const char* command, double timeout,
                                   const SourceOptions& options,
                                   const std::vector<std::string>& rest) {
    std::vector<std::string> words{fs::canonical(own_program()),
                                   command,
                                   "--device",
                                   "Oclgrind",
                                   "--no-cache",
                                   "--quiet",
                                   "--timeout",
                                   fmt::format("{}", timeout)};
    for (const auto& more : {source_arguments(options), rest})
        words.insert(words.end(), more.begin(), more.end());
    return words;
}

} // namespace

ChainCheck KernelChecker::check(const ChainRequest& chain, const std::string& picture,
                                const std::function<void(const ChainCheck&)>& announce) const {
    return runtime.ask(CheckChain{chain, picture}, chain.supervision(timeout), call, announce);
}

std::vector<Finding> KernelChecker::look_deeper(const ChainRequest& chain,
                                                const ChainCheck& checked,
                                                const SourceOptions& options,
                                                const std::string& picture) const {
    std::vector<Finding> findings;
    for (std::size_t i = 0; i < checked.kernels.size(); ++i) {
        std::vector<std::string> rest{"--", checked.kernels[i].alone};
        if (!picture.empty())
            rest.insert(rest.begin(), {"--input", picture});
        std::ranges::move(check_under_oclgrind(simulated("check", timeout, options, rest),
                                               chain.kernels()[i]->source().program),
                          std::back_inserter(findings));
    }
    return findings;
}

std::vector<Finding> KernelChecker::look_deeper(const KernelSource& source,
                                                const LaunchRequest& launch,
                                                const SourceOptions& options) const {
    std::vector<std::string> rest{"--json", "--global",
                                  fmt::format("{}", fmt::join(launch.global, ","))};
    if (!launch.local.empty())
        rest.insert(rest.end(), {"--local", fmt::format("{}", fmt::join(launch.local, ","))});
    if (!launch.offset.empty())
        rest.insert(rest.end(), {"--offset", fmt::format("{}", fmt::join(launch.offset, ","))});
    rest.insert(rest.end(), {"--", source.path});
    for (const Word& word : source.given.with(launch.values))
        rest.push_back(
            word.name + "=" +
            (word.name == "@prelude" || (word.names_array_file() && !after(word, "text:"))
                 ? word.prefix() + word.path()
                 : word.value));
    return check_under_oclgrind(simulated("launch", timeout, options, rest), source.program);
}

} // namespace clfilter
