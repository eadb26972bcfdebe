#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/shared_options.hpp"
#include "cli/verify_report.hpp"
#include "filters/catalog.hpp"

#include <limits>

namespace clfilter {
namespace {

class Verify : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"verify",
                "[FILTER...]",
                "Test the device's results against the CPU reference",
                {"verify", "verify laplacian:4 --pixels rgb8 --seed 7"}};
    }

    Options options() override {
        return Options{
                   integer_option<std::int64_t>(
                       "--seed", "Choose other sizes and contents (default 1)", 0,
                       std::numeric_limits<std::int64_t>::max(), sweep_.seed),
                   integer_option("--case", "Run only this case of each filter", 1,
                                  std::numeric_limits<int>::max(), sweep_.only_case),
                   flag_option("--full", "Run every combination, rather than a sample",
                               sweep_.full),
                   pixels_option(sweep_.format),
                   shape_option(sweep_.shape),
                   choice_option<Border>("--border", "Only this border", border_names,
                                         sweep_.border),
                   choice_option<Alpha>("--alpha", "Only this alpha rule", alpha_names,
                                        sweep_.alpha),
                   integer_option("--strip-rows", "Only this strip height", 1, longest_side,
                                  sweep_.strip_rows),
                   text_option("--diff", "DIR", "Write pictures of the failures there",
                               report_.diff_folder),
                   text_option("--junit", "FILE", "Write a JUnit XML report", report_.junit_file),
                   json_option(report_.json)} +
               engine_options(engine_);
    }

    bool run(const Operands& operands, Console& console) override {
        Operands subjects = operands;
        if (subjects.empty())
            for (const auto& filter : catalog())
                subjects.push_back(filter->name);
        for (const std::string& subject : subjects)
            if (make_cases(*filter_of(subject), sweep_for(subject)).empty())
                throw Error(Fault::usage, "{} has no such case", printable(subject));

        Engine engine(engine_, console);
        Executor executor(engine);
        VerifyReport report(console, report_, engine.device().name, engine.device().platform,
                            sweep_.seed);
        for (const std::string& subject : subjects)
            report.add(verdict_entry(
                subject, verify_filter(executor, filter_of(subject), sweep_for(subject)),
                [&](const Case& test) { return repeat_command(subject, test, engine.device()); },
                report_));
        return report.finish();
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
        if (sweep_.full)
            command += " --full";
        if (sweep_.format)
            command += " --pixels " + sweep_.format->name();
        if (sweep_.shape)
            command += fmt::format(" --shape {}", shape_names.at(static_cast<int>(*sweep_.shape)));
        if (sweep_.border)
            command +=
                fmt::format(" --border {}", border_names.at(static_cast<int>(*sweep_.border)));
        if (sweep_.alpha)
            command += fmt::format(" --alpha {}", alpha_names.at(static_cast<int>(*sweep_.alpha)));
        if (sweep_.strip_rows)
            command += fmt::format(" --strip-rows {}", *sweep_.strip_rows);
        return command;
    }

    Sweep sweep_;
    EngineOptions engine_ = default_engine_options();
    ReportOptions report_;
};

} // namespace

std::unique_ptr<Command> verify_command() {
    return std::make_unique<Verify>();
}

} // namespace clfilter
