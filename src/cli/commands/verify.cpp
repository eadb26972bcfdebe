#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/kernel_checker.hpp"
#include "cli/own_process.hpp"
#include "cli/verify_report.hpp"
#include "codec/formats.hpp"
#include "filters/catalog.hpp"
#include "frontend/chain_options.hpp"
#include "frontend/shared_options.hpp"
#include "verify/suite.hpp"

#include <algorithm>
#include <limits>

namespace clfilter {
namespace {

std::vector<Finding> deep_findings(const KernelChecker& checker, const KernelTest& test,
                                   const ChainRequest& subject) {
    if (const auto* launch = std::get_if<LaunchRequest>(&test.reference))
        return checker.look_deeper(subject.kernels().at(0)->source(), *launch, test.source);
    if (subject.kernels().empty())
        return {};
    ChainCheck checked = checker.check(subject, "", [](const ChainCheck&) {});
    std::ranges::move(checker.look_deeper(subject, checked, test.source, ""),
                      std::back_inserter(checked.findings));
    return checked.findings;
}

class Verify : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"verify",
                "[FILTER...]",
                "Test the device's results against a CPU reference",
                {"verify", "verify laplacian:4 --pixels rgb8 --seed 7", "verify jpeg",
                 "verify my.cl --against laplacian --ignore-border 1",
                 "verify my.cl --against-command 'python3 ref.py {in} {out}' --tolerance 1",
                 "verify fast.cl --against slow.cl --input photo.jpg",
                 "verify --recipe blur.recipe --against gaussian:2 --tolerance 1",
                 "verify --suite kernels.toml --junit report.xml --diff failures/"}};
    }

    Options options() override {
        return sweep_options() + kernel_options() + tolerance_options(given_.tolerance) +
               chain_.options() +
               Options{text_option("--diff", "DIR", "Write pictures of the failures there",
                                   diff_folder_),
                       json_option(json_)} +
               table_.options() + source_options(given_.source) + engine_options(engine_);
    }

    bool run(const Operands& given, Console& console) override {
        // A shell turns one --input *.png into many words.
        Operands operands;
        const bool takes_pictures = !given_.inputs.empty();
        for (const std::string& word : given)
            (takes_pictures && has_image_extension(word) && !kernel_path(word) ? given_.inputs
                                                                               : operands)
                .push_back(word);
        const bool has_chain = !chain_.arguments().empty();
        const int references =
            static_cast<int>(!against_.empty()) + !command_.empty() + !suite_.empty();
        if (references > 1)
            throw Error(Fault::usage, "give only one of --against, --against-command and --suite");
        if (update_ && suite_.empty())
            throw Error(Fault::usage, "--update rewrites the golden images of a --suite");
        if (has_chain && against_.empty() && command_.empty())
            throw Error(Fault::usage,
                        "a chain needs a reference: add --against or --against-command");
        table_.protect(suite_);
        VerifyReport report(console, json_, table_, sweep_.seed,
                            std::bind_front(&Verify::repeat_command, this));
        Runtime runtime = make_runtime(engine_);
        if (references == 0) {
            verify_filters(runtime, filters_among(operands, console), sweep_, diff_folder_, console,
                           report);
            return report.finish(false);
        }
        given_.sweep = sweep_;
        const std::vector<KernelTest> tests =
            suite_.empty() ? tests_of(operands) : suite_tests(operands);
        for (const KernelTest& test : tests)
            table_.protect(test);
        const Call call(console);
        const KernelChecker checker{runtime, timeout_, call};
        const bool is_class = suite_.empty() && tests.size() > 1;
        verify_kernels(runtime, tests,
                       {!suite_.empty() || is_class, is_class, diff_folder_, timeout_,
                        std::bind_front(deep_findings, checker)},
                       call, report);
        return report.finish(is_class);
    }

private:
    Options sweep_options() {
        return {integer_option<std::int64_t>("--seed",
                                             "Choose other sizes and contents (default 1)", 0,
                                             std::numeric_limits<std::int64_t>::max(), sweep_.seed),
                integer_option("--case", "Run only this case of each filter", 1,
                               std::numeric_limits<int>::max(), sweep_.only_case),
                flag_option("--full", "Run every combination, rather than a sample", sweep_.full),
                pixels_option(sweep_.format),
                shape_option(sweep_.shape),
                choice_option<Border>("--border", "Only this border", border_names, sweep_.border),
                choice_option<Alpha>("--alpha", "Only this alpha rule", alpha_names, sweep_.alpha),
                integer_option("--strip-rows", "Only this strip height", 1, longest_side,
                               sweep_.strip_rows)};
    }

    Options kernel_options() {
        return {
            text_option("--against", "FILTER",
                        "Test your kernel against a filter's CPU reference, a kernel or a recipe",
                        against_),
            text_option("--against-command", "COMMAND",
                        "Or against a program that reads {in} and writes {out}", command_),
            list_option("--input", "FILE", "Also test it on these pictures", given_.inputs),
            integer_option("--ignore-border", "Do not compare this many pixels at each edge", 0,
                           widest_ignored_border, given_.ignored_border),
            flag_option("--deep", "Also fail it for the errors of check --deep", given_.deep),
            common_words_option(common_),
            text_option("--suite", "FILE.toml", "Run its cases, or those that are named", suite_),
            flag_option("--update", "Rewrite the suite's golden images and recorded results",
                        update_),
            timeout_option(timeout_)};
    }

    [[nodiscard]] Operands filters_among(Operands subjects, Console& console) const {
        if (subjects.empty()) {
            for (const auto& filter : catalog()) {
                if (const std::string obstacle = filter->obstacle ? filter->obstacle() : "";
                    obstacle.empty())
                    subjects.push_back(filter->name);
                else
                    console.warning(fmt::format("{} is not verified: {}", filter->name, obstacle));
            }
            for (const std::string_view codec : codec_subjects)
                if (has_cases(std::string(codec), sweep_))
                    subjects.emplace_back(codec);
        }
        for (std::string& subject : subjects) {
            if (std::ranges::count(codec_subjects, lower_case(subject)) > 0) {
                subject = lower_case(subject);
                continue;
            }
            if (kernel_path(subject) || is_recipe({subject}))
                throw Error(
                    Fault::usage,
                    "{} needs a reference: add --against FILTER or --against-command COMMAND",
                    printable(subject));
            filter_of(subject = with_plain_name(subject));
        }
        if (given_.tolerance.absolute || given_.tolerance.relative || given_.ignored_border > 0 ||
            !given_.inputs.empty() || given_.deep || common_.size() > 0)
            throw Error(Fault::usage, "--tolerance, --ignore-border, --input, --deep and --set are "
                                      "for your own kernels; a "
                                      "built-in filter has its own tolerance");

        return subjects;
    }

    [[nodiscard]] std::vector<KernelTest> tests_of(const Operands& kernels) const {
        const std::vector<std::string> chain = chain_.arguments();
        expect_operands(kernels, chain.empty() ? 1 : 0, chain.empty() ? kernels.size() : 0,
                        "a kernel source");
        KernelTest test = given_;
        if (command_.empty())
            set_reference(test, {against_});
        else
            test.reference = ReferenceCommand(ReferenceCommand::split_arguments(command_), "");
        std::vector<KernelTest> tests;
        for (const std::string& kernel : kernels) {
            expect_kernel_or_recipe(kernel);
            test.name = kernel;
            test.subject = with_common_words({{kernel}}, common_);
            tests.push_back(test);
        }
        if (!chain.empty()) {
            test.name = chain.size() == 2 ? chain[1] : join(chain, " ");
            test.subject = with_common_words(
                chain_.filters([&](const std::string& path) { table_.protect(path); }), common_);
            tests.push_back(test);
        }
        return tests;
    }

    [[nodiscard]] std::vector<KernelTest> suite_tests(const Operands& wanted) const {
        std::vector<KernelTest> tests = load_suite(suite_, given_, update_, wanted);
        for (KernelTest& test : tests)
            test.subject = with_common_words(test.subject, common_);
        return tests;
    }

    [[nodiscard]] std::string repeat_command(const std::string& subject, int device,
                                             const Case& test) const {
        std::vector<std::string> words{"--device", std::to_string(device), "--seed",
                                       std::to_string(sweep_.seed)};
        const auto add = [&](const char* option, const std::string& value) {
            if (!value.empty())
                words.insert(words.end(), {option, value});
        };
        const auto name = [](const auto& names, const auto& choice) {
            return choice ? names.at(static_cast<int>(*choice)) : "";
        };
        const auto number = [](std::optional<int> value) {
            return value ? std::to_string(*value) : "";
        };
        if (sweep_.full)
            words.emplace_back("--full");
        if (given_.deep)
            words.emplace_back("--deep");
        for (const Word& word : common_)
            add("--set", word.name + "=" + word.value);
        add("--pixels", sweep_.format ? sweep_.format->name() : "");
        add("--shape", name(shape_names, sweep_.shape));
        add("--border", name(border_names, sweep_.border));
        add("--alpha", name(alpha_names, sweep_.alpha));
        add("--strip-rows", number(sweep_.strip_rows));
        add("--against", against_);
        add("--against-command", command_);
        add("--suite", suite_);
        const auto real = [](std::optional<double> value) {
            return value ? fmt::format("{}", *value) : "";
        };
        add("--tolerance", real(given_.tolerance.absolute));
        add("--relative-tolerance", real(given_.tolerance.relative));
        for (const std::string& input : given_.inputs)
            add("--input", input);
        for (const std::string& argument : chain_.arguments())
            words.push_back(argument);
        add("--ignore-border", given_.ignored_border > 0 ? number(given_.ignored_border) : "");
        add("--timeout", timeout_ != default_timeout ? fmt::format("{}", timeout_) : "");
        for (const std::string& argument : source_arguments(given_.source))
            words.push_back(argument);
        std::transform(words.begin(), words.end(), words.begin(), shell_word);
        const std::string options = join(words, " ") + fmt::format(" --case {}", test.number);
        if (!chain_.arguments().empty())
            return "clfilter verify " + options;
        return subject.starts_with('-')
                   ? fmt::format("clfilter verify {} -- {}", options, shell_word(subject))
                   : fmt::format("clfilter verify {} {}", shell_word(subject), options);
    }

    ChainOptions chain_;
    Sweep sweep_;
    KernelTest given_; ///< What the options say of every kernel's test.
    std::string against_;
    std::string command_;
    std::string suite_;
    bool update_ = false;
    double timeout_ = default_timeout;
    EngineOptions engine_ = default_engine_options();
    std::string diff_folder_;
    Words common_;
    ResultTable table_{"verify", {"cases", "failed"}};
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> verify_command() {
    return std::make_unique<Verify>();
}

} // namespace clfilter
