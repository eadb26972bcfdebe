#include "source/directive.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace clfilter {
namespace {

std::string leading_word(std::string_view text) {
    return {text.begin(), std::find_if_not(text.begin(), text.end(), is_word_char)};
}

} // namespace

std::string Directive::first_word() const {
    return leading_word(argument);
}

Directive parse_directive(std::string_view code) {
    code = trim(code);
    Directive directive{.blank = code.empty()};
    for (const std::string_view hash : {"#", "%:", "?\?="}) {
        if (code.starts_with(hash)) {
            code = trim(code.substr(hash.size()));
            directive.name = leading_word(code);
            directive.argument = trim(code.substr(directive.name.size()));
            break;
        }
    }
    return directive;
}

int dead_depth_after(const Directive& directive, int dead_depth) {
    if (dead_depth == 0)
        return directive.name == "if" && directive.argument == "0" ? 1 : 0;
    if (directive.opens_conditional())
        return dead_depth + 1;
    const bool closes =
        directive.name == "endif" || (dead_depth == 1 && directive.switches_branch());
    return closes ? dead_depth - 1 : dead_depth;
}

Directive read_directive(std::span<const SourceLine> lines) {
    std::string code;
    int count = 0;
    for (const SourceLine& line : lines) {
        code += line.code;
        ++count;
        if (!line.continues)
            break;
    }
    Directive directive = parse_directive(code);
    directive.lines = count;
    return directive;
}

} // namespace clfilter
