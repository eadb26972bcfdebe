#include "source/outline.hpp"

#include "source/directive.hpp"

#include <algorithm>
#include <set>

namespace clfilter {
namespace {

Tokens tokenize(std::string_view code) {
    Tokens tokens;
    for (std::size_t at = 0, end = 0; at < code.size(); at = end) {
        const char c = code[at];
        end = at + 1;
        if (c == '"' || c == '\'') {
            while (end < code.size() && code[end] != c)
                end += code[end] == '\\' ? 2 : 1;
            ++end;
        } else if (c > ' ') {
            while (end < code.size() && is_word_char(c) && is_word_char(code[end]))
                ++end;
            if (end < code.size() && (c == '<' || c == '>' || c == '&' || c == '|') &&
                code[end] == c)
                ++end;
            tokens.emplace_back(code.substr(at, end - at));
        }
    }
    return tokens;
}

bool declares_kernel(const Tokens& tokens) {
    return std::any_of(tokens.begin(), std::find(tokens.begin(), tokens.end(), "{"),
                       [](const std::string& t) { return t == "kernel" || t == "__kernel"; });
}

} // namespace

Outline::Outline(const ProgramText& program) {
    for (int file = 0; file < std::ssize(program.files); ++file)
        read_file(program.files[file], file);
}

void Outline::read_file(const SourceFile& source, int file) {
    const std::span<const SourceLine> lines = source.lines;
    int dead_depth = 0;
    for (int at = 0, count = 0; at < std::ssize(lines); at += count) {
        const Directive directive = read_directive(lines.subspan(at));
        count = directive.lines;
        dead_depth = dead_depth_after(directive, dead_depth);
        if (dead_depth > 0)
            continue;
        if (directive.name == "define") {
            const std::string name = directive.first_word();
            macros_.emplace(name, tokenize(directive.argument.substr(name.size())));
        } else if (directive.name.empty()) {
            std::string code;
            for (const SourceLine& line : lines.subspan(at, count))
                code += line.code;
            for (const std::string& token : tokenize(code))
                take(token, file, at + 1);
        }
    }
    balanced_ = balanced_ && braces_ == 0;
    braces_ = parentheses_ = 0;
    item_open_ = false;
}

void Outline::take(const std::string& token, int file, int line) {
    if (!item_open_) {
        items_.push_back({.file = file, .first_line = line});
        callee_.clear();
        item_open_ = true;
    }
    Item& item = items_.back();
    const std::string previous = item.tokens.empty() ? "" : item.tokens.back();
    if (braces_ == 0 && token == "(" && parentheses_++ == 0 && previous != "__attribute__")
        callee_ = previous;
    if (braces_ == 0 && token == ")")
        --parentheses_;
    if (token == "{" && braces_++ == 0 && previous == ")") {
        item.function = callee_;
        item.body_line = line;
    }
    if (token == "}" && --braces_ < 0) {
        balanced_ = false;
        braces_ = 0;
    }
    item.tokens.push_back(token);
    item.last_line = line;
    // A named number may size a tile, as a macro does.
    const Tokens& all = item.tokens;
    if (token == ";" && braces_ == 0 && all.size() >= 5 && all.end()[-3] == "=")
        aliases_[all.end()[-4]] = all.end()[-2];
    if (token == ";" && all.size() == 4 && all[0] == "typedef")
        aliases_[all[2]] = all[1];
    item_open_ = braces_ > 0 || !(token == ";" || (token == "}" && !item.function.empty()));
}

Tokens Outline::reachable_from(const std::string& function) const {
    std::multimap<std::string_view, const Tokens*> bodies;
    for (const Item& item : items_)
        bodies.emplace(item.function, &item.tokens);
    bool known = balanced_ && !function.empty() && bodies.contains(function);
    for (const auto& [name, body] : macros_) {
        bodies.emplace(name, &body);
        // Such a macro may define functions, or paste their names together.
        const std::array<std::string, 2> paste{"#", "#"};
        known = known &&
                std::search(body.begin(), body.end(), paste.begin(), paste.end()) == body.end();
    }
    Tokens tokens{function};
    std::set<std::string> seen;
    if (!known) {
        for (const auto& [name, body] : bodies)
            tokens.insert(tokens.end(), body->begin(), body->end());
        return tokens;
    }
    // What is outside every function goes in too: a macro there may stand for a function.
    tokens.emplace_back();
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const auto [first, last] = bodies.equal_range(tokens[at]);
        if (first != last && seen.insert(tokens[at]).second)
            for (auto body = first; body != last; ++body)
                tokens.insert(tokens.end(), body->second->begin(), body->second->end());
    }
    return tokens;
}

bool Outline::has_parameter(const std::string& name) const {
    return std::ranges::any_of(items_, [&](const Item& item) {
        const auto body = std::ranges::find(item.tokens, "{");
        const auto start = std::find(item.tokens.begin(), body, item.function);
        return declares_kernel(item.tokens) && !defines(name) &&
               std::find(start, body, name) != body;
    });
}

Tokens Outline::expand(const Tokens& tokens) const {
    constexpr int deepest = 8;
    constexpr std::size_t longest = 1000;
    Tokens result = tokens;
    for (int depth = 0; depth < deepest && result.size() < longest; ++depth) {
        Tokens next;
        for (const std::string& token : result) {
            const auto [first, last] = macros_.equal_range(token);
            const Tokens body = first != last
                                    ? std::prev(last)->second
                                    : Tokens{aliases_.contains(token) ? aliases_.at(token) : token};
            next.insert(next.end(), body.begin(), body.end());
        }
        result = std::move(next);
    }
    return result;
}

std::optional<Tokens> Outline::struct_fields(const std::string& name) const {
    for (const Item& item : items_) {
        const Tokens& tokens = item.tokens;
        const auto open = std::find(tokens.begin(), tokens.end(), "{");
        const auto close = std::find(open, tokens.end(), "}");
        if (item.function.empty() && close != tokens.end() &&
            std::find(tokens.begin(), open, "struct") != open &&
            std::count(tokens.begin(), open, name) + std::count(close, tokens.end(), name) > 0 &&
            std::count(tokens.begin(), tokens.end(), "aligned") == 0)
            return expand({open + 1, close});
    }
    return std::nullopt;
}

std::vector<std::string> Outline::kernels() const {
    std::vector<std::string> names;
    for (const Item& item : items_)
        if (!item.function.empty() && declares_kernel(item.tokens))
            names.push_back(item.function);
    return names;
}

std::optional<Outline::Heading> Outline::heading_of(const std::string& kernel) const {
    const auto item = std::ranges::find(items_, kernel, &Item::function);
    if (item == items_.end() || !declares_kernel(item->tokens))
        return std::nullopt;
    Heading heading{{{}}, {item->file, item->body_line}};
    const auto close = std::ranges::find(item->tokens, "{") - 1;
    for (auto token = std::ranges::find(item->tokens, kernel) + 2; token < close; ++token) {
        if (*token == ",")
            heading.parameters.emplace_back();
        else
            heading.parameters.back().push_back(*token);
    }
    return heading;
}

std::optional<std::string> Outline::kernel_at(int file, int line) const {
    for (const Item& item : items_)
        if (item.file == file && item.first_line <= line && line <= item.last_line &&
            !item.function.empty() && declares_kernel(item.tokens))
            return item.function;
    return std::nullopt;
}

} // namespace clfilter
