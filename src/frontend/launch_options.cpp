#include "frontend/launch_options.hpp"

#include "base/text.hpp"
#include "user_kernel/infer/binding_options.hpp"

namespace clfilter {

void add_word(Words& words, const std::string& text) {
    const std::size_t equals = text.find('=');
    expect_value(equals != std::string::npos && equals > 0, "NAME=VALUE", text);
    if (words.find(text.substr(0, equals)))
        throw Error(Fault::usage, "{} is given twice", quote(text.substr(0, equals)));
    words.set({text.substr(0, equals), text.substr(equals + 1)});
}

Options LaunchOptions::options() {
    const auto sizes = [](std::vector<std::size_t>& target) {
        return [&target](const std::string& text) { target = parse_sizes(text, 1); };
    };
    return Options{{"--global", "X[,Y[,Z]]", "The number of work-items", sizes(request.global)},
                   {"--local", "X[,Y[,Z]]", "The size of a work-group", sizes(request.local)},
                   {"--offset", "X[,Y[,Z]]", "The first global id",
                    [this](const std::string& text) { request.offset = parse_sizes(text, 0); }},
                   timeout_option(timeout)} +
           source_options(source) + engine_options(engine);
}

std::string LaunchOptions::take_operands(const std::vector<std::string>& operands) {
    expect_operands(operands, 1, operands.size(), "a kernel source");
    std::string kernel = operands[0];
    for (const std::string& operand : std::span(operands).subspan(1)) {
        try {
            if (operand.starts_with('@'))
                kernel += ":" + operand;
            else
                add_word(request.values, operand);
        } catch (const Error& error) {
            throw Error(Fault::usage, "an argument {}", error.what());
        }
    }
    request.require_valid_range();
    return kernel;
}

} // namespace clfilter
