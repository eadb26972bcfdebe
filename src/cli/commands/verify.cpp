#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/json.hpp"
#include "cli/shared_options.hpp"
#include "filters/catalog.hpp"
#include "verify/harness.hpp"

#include <limits>

namespace clfilter {
namespace {

constexpr std::size_t failures_shown = 3; // For each filter.

class Verify : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"verify",
                "[FILTER...]",
                "Test the device's results against the CPU reference",
                {"verify", "verify laplacian:4 --pixels rgb8 --seed 7"}};
    }

    Options options() override {
        return Options{integer_option<std::int64_t>(
                           "--seed", "Choose other sizes and contents (default 1)", 0,
                           std::numeric_limits<std::int64_t>::max(), sweep_.seed),
                       integer_option("--case", "Run only this case of each filter", 1,
                                      std::numeric_limits<int>::max(), sweep_.only_case),
                       pixels_option(sweep_.format),
                       shape_option(sweep_.shape),
                       choice_option<Border>("--border", "Only this border", border_names,
                                             sweep_.border),
                       integer_option("--strip-rows", "Only this strip height", 1, longest_side,
                                      sweep_.strip_rows),
                       json_option(json_)} +
               engine_options(engine_);
    }

    bool run(const Operands& operands, Console& console) override {
        Operands subjects = operands;
        if (subjects.empty())
            for (const auto& filter : catalog())
                subjects.push_back(filter->name);
        for (const std::string& subject : subjects)
            if (make_cases(*parse_step(subject).filter, sweep_for(subject)).empty())
                throw Error(Fault::usage, "{} has no such case", printable(subject));

        Engine engine(engine_, console);
        Executor executor(engine);
        const auto print = [&](const std::string& text) { console.result(json_ ? "" : text); };
        print(fmt::format("device: {} ({})\n", printable(engine.device().name),
                          printable(engine.device().platform)));
        Json results = Json::array();
        std::size_t cases = 0;
        std::size_t failed = 0;
        for (const std::string& subject : subjects) {
            const Verdict verdict =
                verify_filter(executor, parse_step(subject).filter, sweep_for(subject));
            cases += verdict.cases;
            failed += verdict.failures.size();
            print(describe(subject, verdict, engine.device()));
            results.push_back(to_json(subject, verdict, engine.device()));
        }
        print(fmt::format("{} passed, {} failed\n", cases - failed, failed));
        if (json_)
            console.result(json_line({{"device", engine.device().name},
                                      {"seed", sweep_.seed},
                                      {"passed", cases - failed},
                                      {"failed", failed},
                                      {"filters", results}}));
        return failed == 0;
    }

private:
    /// A filter that is given with settings is tried with those alone.
    [[nodiscard]] Sweep sweep_for(const std::string& subject) const {
        Sweep sweep = sweep_;
        if (const std::size_t colon = subject.find(':'); colon != std::string::npos)
            sweep.settings = subject.substr(colon + 1);
        return sweep;
    }

    [[nodiscard]] std::string repeat_command(const std::string& subject, const Case& test,
                                             const DeviceInfo& device) const {
        std::string command =
            fmt::format("clfilter verify {} --device {} --seed {} --case {}", shell_word(subject),
                        device.index, sweep_.seed, test.number);
        if (sweep_.format)
            command += " --pixels " + sweep_.format->name();
        if (sweep_.shape)
            command += fmt::format(" --shape {}", shape_names.at(static_cast<int>(*sweep_.shape)));
        if (sweep_.border)
            command +=
                fmt::format(" --border {}", border_names.at(static_cast<int>(*sweep_.border)));
        if (sweep_.strip_rows)
            command += fmt::format(" --strip-rows {}", *sweep_.strip_rows);
        return command;
    }

    [[nodiscard]] std::string describe(const std::string& subject, const Verdict& verdict,
                                       const DeviceInfo& device) const {
        std::string text = fmt::format(
            "{:20} {}\n", printable(subject),
            verdict.failures.empty()
                ? "ok, " + counted(verdict.cases, "case")
                : fmt::format("FAILED {} of {}", verdict.failures.size(), verdict.cases));
        for (const auto& [test, cause] :
             std::span(verdict.failures).first(std::min(verdict.failures.size(), failures_shown)))
            text += fmt::format("  {}:{} on {}\n    {}\n    repeat: {}\n", verdict.filter,
                                printable(test.settings), test.describe(), cause,
                                printable(repeat_command(subject, test, device)));
        return text;
    }

    [[nodiscard]] Json to_json(const std::string& subject, const Verdict& verdict,
                               const DeviceInfo& device) const {
        Json failures = Json::array();
        for (const auto& [test, cause] : verdict.failures)
            failures.push_back({{"case", test.number},
                                {"settings", test.settings},
                                {"conditions", test.describe()},
                                {"cause", cause},
                                {"repeat", repeat_command(subject, test, device)}});
        return {{"filter", subject}, {"cases", verdict.cases}, {"failures", failures}};
    }

    Sweep sweep_;
    EngineOptions engine_ = default_engine_options();
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> verify_command() {
    return std::make_unique<Verify>();
}

} // namespace clfilter
