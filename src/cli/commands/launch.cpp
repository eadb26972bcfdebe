#include "base/numbers.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/own_process.hpp"
#include "codec/formats.hpp"
#include "frontend/json.hpp"
#include "frontend/launch_options.hpp"
#include "runtime/launch_request.hpp"

namespace clfilter {
namespace {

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
        const auto take_saved = [this](const std::string& text) {
            add_word(request_.saved, text);
            expect_value(extension_of(text) == "npy", "NAME=FILE.npy", text);
        };
        return given_.options() +
               Options{
                   {"--expect", "NAME=VALUE", "Fail unless a buffer ends up so; it may be repeated",
                    [this](const std::string& text) { add_word(request_.expected, text); }, true},
                   {"--save", "NAME=FILE.npy",
                    "Write a buffer there, and not print it; it may be repeated", take_saved, true},
                   json_option(json_)} +
               tolerance_options(request_.tolerance);
    }

    bool run(const Operands& operands, Console& console) override {
        const std::string kernel = given_.take_operands(operands);
        for (const Word& saved : request_.saved)
            for (const Words* words : {&request_.values, &request_.expected})
                for (const Word& word : *words)
                    if (word.names_array_file())
                        protect_input(word.path(), saved.path(), "--save");
        console.drops_kernel_printf = json_;
        const KernelSource source = load_kernel_source(kernel, given_.source);
        console.diagnostic(source.program.warnings());
        const auto [device, result] = make_runtime(given_.engine)
                                          .ask(LaunchKernel{source, request_},
                                               {printable(source.path), given_.timeout}, console);
        const std::vector<std::string>& mismatches = result.mismatches;
        Json values = Json::object();
        for (const LaunchOutput& output : result.outputs) {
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
    LaunchOptions given_;
    LaunchRequest& request_ = given_.request;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> launch_command() {
    return std::make_unique<Launch>();
}

} // namespace clfilter
