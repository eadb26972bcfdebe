#include "base/numbers.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/json.hpp"
#include "cli/own_process.hpp"
#include "cli/shared_options.hpp"
#include "codec/formats.hpp"
#include "runtime/launch_request.hpp"
#include "user_kernel/infer/binding_options.hpp"

namespace clfilter {
namespace {

void add_word(Words& words, const std::string& text) {
    const std::size_t equals = text.find('=');
    expect_value(equals != std::string::npos && equals > 0, "NAME=VALUE", text);
    if (words.find(text.substr(0, equals)))
        throw Error(Fault::usage, "{} is given twice", quote(text.substr(0, equals)));
    words.set({text.substr(0, equals), text.substr(equals + 1)});
}

std::string describe(const LaunchOutput& output) {
    std::vector<std::string> numbers;
    for (std::size_t at = 0; !output.text && at < output.numbers.size(); ++at)
        numbers.push_back(format_number(output.numbers[at], output.type));
    const std::string value = output.text ? printable_lines(*output.text) : join(numbers, ",");
    return fmt::format("{} ={}{}{}", printable(output.name),
                       value.find('\n') == std::string::npos ? " " : "\n", value,
                       value.ends_with('\n') ? "" : "\n");
}

Json to_json(const LaunchOutput& output) {
    if (output.text)
        return *output.text;
    Json numbers = Json::array();
    for (const Number value : output.numbers) {
        if (is_real(output.type))
            numbers.push_back(
                parse_real(format_number(value, output.type)).value_or(static_cast<double>(value)));
        else if (value < 0)
            numbers.push_back(static_cast<std::int64_t>(value));
        else
            numbers.push_back(static_cast<std::uint64_t>(value));
    }
    return numbers;
}

class Launch : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {
            "launch",
            "FILE.cl --global X[,Y] [--local X[,Y]] NAME=VALUE...",
            "Run any kernel once over numbers, lists, text:STRING, file:PATH and out:COUNT[:text]",
            {"launch add.cl --global 3 a=1,2,3 b=10,20,30 sum=out:3",
             "launch upper.cl --global 5 in=text:hello out=out:5:text --expect out=text:HELLO"}};
    }

    Options options() override {
        const auto sizes = [](std::vector<std::size_t>& target) {
            return [&target](const std::string& text) { target = parse_sizes(text, 1); };
        };
        const auto take_saved = [this](const std::string& text) {
            add_word(request_.saved, text);
            expect_value(extension_of(text) == "npy", "NAME=FILE.npy", text);
        };
        return Options{
                   {"--global", "X[,Y[,Z]]", "The number of work-items", sizes(request_.global)},
                   {"--local", "X[,Y[,Z]]", "The size of a work-group", sizes(request_.local)},
                   {"--expect", "NAME=VALUE", "Fail unless a buffer ends up so; it may be repeated",
                    [this](const std::string& text) { add_word(request_.expected, text); }, true},
                   {"--save", "NAME=FILE.npy",
                    "Write a buffer there, and not print it; it may be repeated", take_saved, true},
                   timeout_option(timeout_),
                   json_option(json_)} +
               tolerance_options(request_.tolerance) + source_options(source_) +
               engine_options(engine_);
    }

    bool run(const Operands& operands, Console& console) override {
        expect_operands(operands, 1, operands.size(), "a kernel source");
        std::string kernel = operands[0];
        for (const std::string& operand : std::span(operands).subspan(1)) {
            try {
                if (operand.starts_with('@'))
                    kernel += ":" + operand;
                else
                    add_word(request_.values, operand);
            } catch (const Error& error) {
                throw Error(Fault::usage, "an argument {}", error.what());
            }
        }
        request_.require_valid_range();
        for (const Word& saved : request_.saved)
            for (const Words* words : {&request_.values, &request_.expected})
                for (const Word& word : *words)
                    if (word.names_array_file())
                        protect_input(word.path(), saved.path(), "--save");
        console.drops_kernel_printf = json_;
        const KernelSource source = load_kernel_source(kernel, source_);
        console.diagnostic(source.program.warnings());
        const auto [device, result] = make_runtime(engine_).ask(
            LaunchKernel{source, request_}, {printable(source.path), timeout_}, console);
        const auto& [outputs, mismatches] = result;
        Json values = Json::object();
        for (const LaunchOutput& output : outputs) {
            if (json_)
                values[output.name] = to_json(output);
            else if (request_.expected.size() == 0)
                console.result(describe(output));
        }
        if (json_)
            console.result(
                json_line({{"device", device}, {"outputs", values}, {"mismatches", mismatches}}));
        for (const std::string& mismatch : mismatches)
            console.error(printable(source.path) + ": " + mismatch);
        return mismatches.empty();
    }

private:
    LaunchRequest request_;
    SourceOptions source_;
    EngineOptions engine_ = default_engine_options();
    double timeout_ = default_timeout;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> launch_command() {
    return std::make_unique<Launch>();
}

} // namespace clfilter
