#include "base/text.hpp"
#include "cli/chain_options.hpp"
#include "cli/command.hpp"
#include "cli/json.hpp"
#include "cli/own_process.hpp"
#include "cli/shared_options.hpp"
#include "runtime/chain_check.hpp"
#include "user_kernel/check/deep_check.hpp"

#include <filesystem>

namespace clfilter {
namespace {

std::string describe(const ChainCheck& check) {
    std::string text = fmt::format("device: {}\n", printable(check.device));
    for (const CheckedKernel& kernel : check.kernels) {
        text += kernel.label + "\n";
        for (const auto& [name, type, value] : kernel.arguments)
            text += fmt::format("  {:24} {}\n", printable(fmt::format("{} {}", type, name)),
                                printable(value));
        text += "binding: " + printable(shell_word(kernel.binding)) + "\n";
    }
    return text;
}

Json to_json(const CheckedKernel& kernel) {
    Json arguments = Json::array();
    for (const auto& [name, type, value] : kernel.arguments)
        arguments.push_back({{"name", name}, {"type", type}, {"value", value}});
    return {{"file", kernel.file},
            {"kernel", kernel.kernel},
            {"binding", kernel.binding},
            {"arguments", arguments}};
}

class Check : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"check",
                "FILE.cl[:...] | RECIPE",
                "Build a kernel, print how it binds, and test it for memory faults",
                {"check my.cl", "check my.cl:gain=2:@layout=gray --deep",
                 "check --recipe canny.recipe"}};
    }

    Options options() override {
        return Options{flag_option("--deep",
                                   "Also run it under Oclgrind, for races and source lines", deep_),
                       timeout_option(timeout_), json_option(json_)} +
               chain_.options() + source_options(source_) + engine_options(engine_);
    }

    bool run(const Operands& operands, Console& console) override {
        const std::size_t expected = chain_.arguments().empty() ? 1 : 0;
        expect_operands(operands, expected, expected, "a kernel source or a recipe");
        if (expected == 1)
            expect_kernel_or_recipe(operands[0]);
        ChainRequest request(expected == 1 ? filters_in({operands[0]}) : chain_.filters(), source_,
                             console);
        if (request.kernels().empty())
            throw Error(Fault::usage, "the chain has no kernel of your own to check");

        Runtime runtime = make_runtime(engine_);
        request.settle(runtime, timeout_, console);
        const ChainCheck found = runtime.ask(CheckChain{request}, request.supervision(timeout_),
                                             console, [&](const ChainCheck& bound) {
                                                 if (!json_)
                                                     console.result(describe(bound));
                                             });
        Json result{{"device", found.device}};
        result.update(to_json(found.kernels.front()));
        result.update(
            {{"errors", Json::array()}, {"warnings", Json::array()}, {"kernels", Json::array()}});
        add_findings(result, found.findings, console);
        for (std::size_t i = 0; i < found.kernels.size(); ++i) {
            result["kernels"].push_back(to_json(found.kernels[i]));
            if (deep_)
                add_findings(result,
                             check_under_oclgrind(own_command(found.kernels[i].alone),
                                                  request.kernels()[i]->source().program),
                             console);
        }

        const std::size_t errors = result.at("errors").size();
        console.result(json_ ? json_line(result)
                             : fmt::format("{}, {}\n", counted(errors, "error"),
                                           counted(result.at("warnings").size(), "warning")));
        if (errors > 0)
            throw Error(Fault::kernel, "{} failed the check",
                        request.supervision(timeout_).subject);
        return true;
    }

private:
    void add_findings(Json& result, const std::vector<Finding>& findings, Console& console) const {
        for (const auto& [severity, message] : findings) {
            const std::string label = severity == Severity::error ? "error" : "warning";
            result[label + "s"].push_back(message);
            if (!json_)
                console.result(fmt::format("{}: {}\n", label, message));
        }
    }

    /// This command again, for one kernel.
    [[nodiscard]] std::vector<std::string> own_command(const std::string& kernel) const {
        std::vector<std::string> command{std::filesystem::read_symlink("/proc/self/exe"),
                                         "check",
                                         "--device",
                                         "Oclgrind",
                                         "--no-cache",
                                         "--quiet",
                                         "--timeout",
                                         fmt::format("{}", timeout_)};
        const auto more = source_arguments(source_);
        command.insert(command.end(), more.begin(), more.end());
        command.insert(command.end(), {"--", kernel});
        return command;
    }

    ChainOptions chain_;
    SourceOptions source_;
    EngineOptions engine_ = default_engine_options();
    double timeout_ = default_timeout;
    bool deep_ = false;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> check_command() {
    return std::make_unique<Check>();
}

} // namespace clfilter
