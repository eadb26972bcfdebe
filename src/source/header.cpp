#include "source/header.hpp"

#include <fmt/core.h>

namespace clfilter {
namespace {

/// The X of `#ifndef X` or `#if !defined(X)`; empty for any other line.
std::string macro_ruled_out(const Directive& directive) {
    std::string condition = directive.argument;
    std::erase_if(condition, [](char c) { return c == ' ' || c == '\t' || c == '(' || c == ')'; });
    constexpr std::string_view test = "!defined";
    if (directive.name == "if" && condition.starts_with(test))
        return condition.substr(test.size());
    return directive.name == "ifndef" ? condition : "";
}

} // namespace

Guard find_guard(std::span<const SourceLine> lines, int file) {
    std::vector<Directive> outermost; // The logical lines outside any conditional.
    std::string first_inside;
    int depth = 0;
    for (Directive line; !lines.empty(); lines = lines.subspan(line.lines)) {
        line = read_directive(lines);
        if (depth == 0 && line.name == "pragma" && line.argument == "once")
            return {fmt::format("CLFILTER_ONCE_{}", file), true};
        if (line.blank)
            continue;
        if (depth == 1 && first_inside.empty())
            first_inside = line.name + " " + line.first_word();
        if (depth == 0 || (depth == 1 && line.switches_branch()))
            outermost.push_back(line);
        depth += line.opens_conditional() ? 1 : line.name == "endif" ? -1 : 0;
    }
    const std::string macro = outermost.size() == 1 ? macro_ruled_out(outermost[0]) : "";
    return {first_inside == "define " + macro ? macro : ""};
}

std::optional<std::string> header_name(std::string_view argument) {
    const std::size_t end = argument.find(argument.starts_with('<') ? '>' : '"', 1);
    if (end == std::string_view::npos || (argument[0] != '<' && argument[0] != '"'))
        return std::nullopt;
    std::string name;
    for (std::size_t at = 1; at < end; ++at) {
        const std::string digits(argument.substr(at + 1, 3));
        if (argument[at] != '\\') {
            name += argument[at];
        } else if (digits.size() == 3 && digits >= "200" && digits < "400" &&
                   digits.find_first_not_of("01234567") == std::string::npos) {
            name += static_cast<char>(std::stoi(digits, nullptr, 8));
            at += digits.size();
        } else {
            name += '/'; // Written on Windows.
        }
    }
    return name;
}

} // namespace clfilter
