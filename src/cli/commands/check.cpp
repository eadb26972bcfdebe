#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/kernel_checker.hpp"
#include "cli/own_process.hpp"
#include "cli/result_table.hpp"
#include "frontend/chain_options.hpp"
#include "frontend/json.hpp"
#include "frontend/shared_options.hpp"
#include "runtime/launch_request.hpp"
#include "verify/suite.hpp"

namespace clfilter {
namespace {

std::string describe(const CheckedKernel& kernel) {
    std::string text = kernel.label + "\n";
    for (const BoundArgument& argument : kernel.arguments)
        text += fmt::format("  {:24} {}\n",
                            printable(fmt::format("{} {}", argument.type, argument.name)),
                            printable(argument.value));
    return text + fmt::format("binding: {}\n  {}\n", printable(shell_word(kernel.binding)),
                              kernel.in_words);
}

Json to_json(const CheckedKernel& kernel) {
    Json arguments = Json::array();
    for (const auto& [name, type, value, bytes] : kernel.arguments)
        arguments.push_back({{"name", name}, {"type", type}, {"value", value}, {"bytes", bytes}});
    const NdRange& range = kernel.range;
    const auto sizes = [&](const auto& all) {
        return std::vector(all.begin(), all.begin() + range.dimensions);
    };
    return {{"file", kernel.file},
            {"kernel", kernel.kernel},
            {"binding", kernel.binding},
            {"in_words", kernel.in_words},
            {"width", kernel.size.width},
            {"height", kernel.size.height},
            {"range",
             {{"global", sizes(range.global)},
              {"local", range.local[0] == 0 ? Json() : Json(sizes(range.local))},
              {"offset", sizes(range.offset)}}},
            {"arguments", arguments}};
}

/// Prints what is found in one file or chain, as it is found.
class CheckReport {
public:
    CheckReport(Console& console, bool as_json, const std::string& subject)
        : console_(console),
          as_json_(as_json), row_{subject}, json_{{"device", nullptr}, {"file", subject}} {}

    void name_device(const std::string& device) {
        print(fmt::format("device: {}\n", printable(device)));
        json_["device"] = device;
    }

    void name_case() { print(fmt::format("case: {}\n", printable(row_.subject))); }

    void bound(const ChainCheck& check) {
        name_device(check.device);
        json_.update(to_json(check.kernels.front()));
        for (const CheckedKernel& kernel : check.kernels) {
            print(describe(kernel));
            kernels_.push_back(to_json(kernel));
        }
    }

    void add(const std::vector<Finding>& findings) {
        for (const auto& [severity, message] : findings) {
            const bool is_error = severity == Severity::error;
            (is_error ? errors_ : warnings_).push_back(message);
            const std::string line =
                fmt::format("{}: {}\n", is_error ? "error" : "warning", message);
            row_.details += line;
            print(line);
        }
    }

    ResultTable::Row finish() && {
        json_.update({{"errors", errors_}, {"warnings", warnings_}, {"kernels", kernels_}});
        console_.result(as_json_ ? json_line(json_)
                                 : fmt::format("{}, {}\n", counted(errors_.size(), "error"),
                                               counted(warnings_.size(), "warning")));
        row_.passed = errors_.empty();
        row_.counts = {errors_.size(), warnings_.size()};
        row_.cause = !errors_.empty() ? errors_[0] : !warnings_.empty() ? warnings_[0] : "";
        return std::move(row_);
    }

private:
    void print(const std::string& text) {
        if (!as_json_)
            console_.result(text);
    }

    Console& console_;
    bool as_json_;
    ResultTable::Row row_;
    Json json_;
    Json kernels_ = Json::array();
    std::vector<std::string> errors_;
    std::vector<std::string> warnings_;
};

class Check : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"check",
                "FILE.cl[:...]... | RECIPE... | --suite FILE.toml [CASE...]",
                "Build a kernel, print how it binds, and test it for common bugs",
                {"check my.cl", "check my.cl:gain=2:@layout=gray --deep --input photo.png",
                 "check class/*.cl --set 3=w --set 4=h --csv marks.csv",
                 "check --recipe canny.recipe", "check --deep --suite launches/suite.toml blur-1"}};
    }

    Options options() override {
        return Options{flag_option(
                           "--deep",
                           "Also run it under Oclgrind, for races, unset memory and source lines",
                           deep_),
                       text_option("--input", "PICTURE", "Also run it on this picture", picture_),
                       text_option("--suite", "FILE.toml",
                                   "Check its cases, or those that are named", suite_),
                       common_words_option(common_),
                       timeout_option(timeout_),
                       json_option(json_)} +
               table_.options() + chain_.options() + source_options(source_) +
               engine_options(engine_);
    }

    bool run(const Operands& operands, Console& console) override {
        const std::vector<KernelTest> subjects =
            suite_.empty() ? subjects_of(operands) : cases_of(operands);
        table_.protect(picture_);
        for (KernelTest subject : subjects) {
            subject.subject = with_common_words(subject.subject, common_);
            table_.protect(subject);
        }

        Runtime runtime = make_runtime(engine_);
        const Call call(console);
        const KernelChecker checker{runtime, timeout_, call};
        for (const KernelTest& subject : subjects) {
            CheckReport report(console, json_, subject.name);
            try {
                if (const auto* launch = std::get_if<LaunchRequest>(&subject.reference))
                    check_launch(checker, subject, *launch, report);
                else
                    check(checker, subject, report);
            } catch (const Error& error) {
                if (error.fault() == Fault::device || error.fault() == Fault::file)
                    throw;
                if (subjects.size() == 1) {
                    table_.add({subject.name, false, {1, 0}, error.what(), error.what()});
                    if (error.fault() == Fault::kernel)
                        table_.write_files();
                    throw;
                }
                report.add({{Severity::error, std::string(trim(error.what()))}});
            }
            table_.add(std::move(report).finish());
        }
        if (subjects.size() > 1 && !json_)
            console.result("\n" + table_.text());
        table_.write_files();
        if (table_.failures() > 0)
            throw Error(Fault::kernel, "{} failed the check",
                        subjects.size() == 1 ? failed_ : counted(table_.failures(), "kernel"));
        return true;
    }

private:
    [[nodiscard]] std::vector<KernelTest> subjects_of(const Operands& operands) const {
        const bool has_chain = !chain_.arguments().empty();
        expect_operands(operands, has_chain ? 0 : 1, has_chain ? 0 : operands.size(),
                        "a kernel source or a recipe");
        if (has_chain)
            return {{join(chain_.arguments(), " "),
                     chain_.filters([&](const std::string& path) { table_.protect(path); }),
                     source_}};
        std::vector<KernelTest> subjects;
        for (const std::string& word : operands) {
            expect_kernel_or_recipe(word);
            subjects.push_back({word, {{word}}, source_});
        }
        return subjects;
    }

    [[nodiscard]] std::vector<KernelTest> cases_of(const Operands& names) const {
        if (!chain_.arguments().empty())
            throw Error(Fault::usage, "a case of a --suite has its own kernel");
        table_.protect(suite_);
        return load_suite(suite_, {.source = source_}, false, names);
    }

    /// Whether it gives what its case expects is for `verify` to say.
    void check_launch(const KernelChecker& checker, const KernelTest& test, LaunchRequest launch,
                      CheckReport& report) {
        const FilterText kernel = with_common_words(test.subject, common_).at(0);
        const KernelSource source = load_kernel_source(kernel.text, test.source, kernel.folder);
        failed_ = printable(test.name);
        launch.expected = {};
        report.name_case();
        try {
            report.name_device(checker.runtime
                                   .ask(LaunchKernel{source, launch, true},
                                        {printable(source.path), timeout_}, checker.call)
                                   .first);
        } catch (const Error& error) {
            // Oclgrind can tell the line of a write outside a buffer.
            if (error.fault() != Fault::kernel || contains(error.what(), "error: "))
                throw;
            report.add({{Severity::error, error.what()}});
        }
        if (deep_)
            report.add(checker.look_deeper(source, launch, test.source));
    }

    void check(const KernelChecker& checker, const KernelTest& test, CheckReport& report) {
        ChainRequest request(with_common_words(filters_in_all(test.subject), common_), test.source,
                             checker.call.reporter);
        if (request.kernels().empty())
            throw Error(Fault::usage, "the chain has no kernel of your own to check");
        failed_ = request.supervision(timeout_).subject;
        request.settle(checker.runtime, timeout_, checker.call, {picture_});
        const ChainCheck found =
            checker.check(request, picture_, [&](const ChainCheck& bound) { report.bound(bound); });
        report.add(found.findings);
        if (deep_)
            report.add(checker.look_deeper(request, found, test.source, picture_));
    }

    ChainOptions chain_;
    SourceOptions source_;
    EngineOptions engine_ = default_engine_options();
    ResultTable table_{"check", {"errors", "warnings"}};
    Words common_;
    std::string picture_;
    std::string suite_;
    std::string failed_; ///< The files of the latest subject.
    double timeout_ = default_timeout;
    bool deep_ = false;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> check_command() {
    return std::make_unique<Check>();
}

} // namespace clfilter
