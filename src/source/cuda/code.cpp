#include "source/cuda/code.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "source/directive.hpp"

#include <algorithm>

namespace clfilter::cuda {
namespace {

/// Of the token that `code` begins with.
std::size_t token_length(std::string_view code) {
    std::size_t end = 1;
    if (code[0] == '"' || code[0] == '\'') {
        while (end < code.size() && code[end] != code[0])
            end += code[end] == '\\' ? 2 : 1;
        return std::min(end + 1, code.size());
    }
    const bool is_number = code[0] >= '0' && code[0] <= '9';
    while (is_word_char(code[0]) && end < code.size() &&
           (is_word_char(code[end]) || (is_number && code[end] == '.')))
        ++end;
    if (code.starts_with("<<<"))
        return 3;
    return is_among(code.substr(0, 2), {"::", "->", "==", "!=", "<=", ">=", "&&", "*=", "&="})
               ? 2
               : end;
}

/// `line` with `tokens`, which are in its order, replaced.
void edit(SourceLine& line, const std::vector<const Token*>& tokens) {
    SourceLine edited{.original = line.original, .continues = line.continues};
    const auto origin = [&](std::size_t at) {
        return line.origins.empty() ? static_cast<int>(at) : line.origins.at(at);
    };
    std::size_t done = 0;
    const auto copy_until = [&](std::size_t end) {
        for (; done < end; ++done) {
            edited.ascii += line.ascii[done];
            edited.code += line.code.substr(std::min(done, line.code.size()), 1);
            edited.origins.push_back(origin(done));
        }
    };
    for (const Token* token : tokens) {
        copy_until(token->position.column - 1);
        edited.ascii += token->put;
        edited.code += token->put;
        edited.origins.resize(edited.ascii.size(), origin(done));
        done += token->text.size();
    }
    copy_until(line.ascii.size());
    line = std::move(edited);
}

} // namespace

bool Token::is_name() const {
    return is_word_char(text[0]) && !is_number();
}

Code::Code(std::vector<Token*> tokens) : tokens_(std::move(tokens)), closes_(tokens_.size()) {
    std::vector<int> open;
    for (int at = 0; at < size(); ++at) {
        closes_[at] = at;
        if (is_among((*this)[at], {"(", "[", "{"})) {
            closes_[at] = size();
            open.push_back(at);
            depth_ = std::max(depth_, static_cast<int>(open.size()));
        } else if (is_among((*this)[at], {")", "]", "}"}) && !open.empty()) {
            closes_[open.back()] = at;
            open.pop_back();
        }
    }
}

const std::string& Code::operator[](int at) const {
    static const std::string none;
    return at >= 0 && at < size() ? tokens_[at]->text : none;
}

bool Code::has_at(int at, std::string_view texts) const {
    return std::ranges::all_of(split(texts, ' '),
                               [&](std::string_view text) { return (*this)[at++] == text; });
}

bool Code::has(std::string_view text, int begin, int end) const {
    for (int at = begin; at < end; ++at)
        if ((*this)[at] == text)
            return true;
    return false;
}

int Code::next(int at, std::initializer_list<std::string_view> texts) const {
    while (at < size() && !is_among((*this)[at], texts) && !is_among((*this)[at], {")", "]", "}"}))
        at = close(at) + 1;
    return std::min(at, size());
}

std::vector<int> Code::arguments(int open) const {
    std::vector<int> starts{open + 1};
    if (has_at(open, "( )") || has_at(open, "( void )"))
        return starts;
    while (starts.back() <= close(open) && starts.back() < size())
        starts.push_back(next(starts.back(), {","}) + 1);
    return starts;
}

int Code::after_operand(int at) const {
    for (++at; is_among((*this)[at], {"[", ".", "->"});)
        at = (*this)[at] == "[" ? close(at) + 1 : at + 2;
    return at;
}

bool Code::may_change(std::string_view name, int begin, int end) const {
    const Code& code = *this;
    const auto steps = [&](int at) { return has_at(at, "+ +") || has_at(at, "- -"); };
    for (int at = begin; at < end; ++at) {
        if (code[at] != name || is_among(code[at - 1], {".", "->"}))
            continue;
        const int after = after_operand(at);
        if (is_among(code[after], {"=", "*=", "&="}) || steps(after) || steps(at - 2) ||
            (is_among(code[after], {"+", "-", "/", "%", "|", "^"}) && code[after + 1] == "=") ||
            has_at(after, "< <=") || has_at(after, "> >=") || has_at(at - 2, "( &") ||
            has_at(at - 2, ", &"))
            return true;
    }
    return false;
}

Code Code::part(int begin, int end) const {
    return Code({tokens_.begin() + std::min(begin, size()),
                 tokens_.begin() + std::clamp(end, std::min(begin, size()), size())});
}

Code Code::kept() const {
    std::vector<Token*> tokens = tokens_;
    std::erase_if(tokens, [](const Token* token) { return token->put.empty(); });
    return Code(std::move(tokens));
}

std::string Code::put(int begin, int end) const {
    std::string text;
    for (int at = begin; at < std::min(end, size()); ++at)
        text += (token(at).is_glued || at == begin ? "" : " ") + token(at).put;
    return text;
}

void Code::leave_out(int begin, int end) const {
    for (int at = begin; at < std::min(end, size()); ++at)
        token(at).put.clear();
}

Program::Program(const std::vector<SourceFile>& files) : sources_(files) {
    for (int file = 0; file < std::ssize(files); ++file) {
        const std::span<const SourceLine> lines = files[file].lines;
        std::vector<Token*> outside;
        int dead_depth = 0;
        for (int at = 0, count = 0; at < std::ssize(lines); at += count) {
            const Directive directive = read_directive(lines.subspan(at));
            count = directive.lines;
            dead_depth = dead_depth_after(directive, dead_depth);
            section_ += directive.opens_conditional() || directive.switches_branch() ? 1 : 0;
            conditions_ += directive.opens_conditional() ? 1 : directive.name == "endif" ? -1 : 0;
            if (dead_depth > 0)
                continue;
            const std::vector<Token*> tokens = read(file, at, count);
            const Code line(tokens);
            if (directive.name.empty())
                outside.insert(outside.end(), tokens.begin(), tokens.end());
            else if (directive.name == "pragma" && !is_among(line[2], {"once", "pack"}))
                line.leave_out(0, line.size());
            else
                directives_.push_back(line);
            if (directive.name == "define")
                macros_.emplace(line[2], line.part(3, line.size()));
        }
        code_.emplace_back(std::move(outside));
    }
}

std::vector<Token*> Program::read(int file, int first_line, int lines) {
    std::vector<Token*> found;
    for (int line = first_line; line < first_line + lines; ++line) {
        const std::string_view code = sources_[file].lines[line].code;
        for (std::size_t at = 0; at < code.size();) {
            if (code[at] <= ' ') {
                ++at;
                continue;
            }
            const std::string text(code.substr(at, token_length(code.substr(at))));
            const Token token{text,
                              text,
                              file,
                              {line + 1, static_cast<int>(at) + 1},
                              at > 0 && code[at - 1] > ' ',
                              section_,
                              conditions_};
            found.push_back(tokens_.emplace_back(std::make_unique<Token>(token)).get());
            at += text.size();
        }
    }
    return found;
}

void Program::refuse(const Token& token, const std::string& what) const {
    const SourceFile& file = sources_[token.file];
    throw Error(Fault::kernel, About{printable(sources_[0].path)},
                "cannot be translated from CUDA\n{}",
                file.render({Severity::error, file.original_position(token.position),
                             "there is no translation for " + what}));
}

std::vector<SourceFile> Program::translated() const {
    std::map<std::pair<int, int>, std::vector<const Token*>> changes;
    for (const auto& token : tokens_)
        if (token->put != token->text)
            changes[{token->file, token->position.line}].push_back(token.get());
    std::vector<SourceFile> files = sources_;
    for (const auto& [place, tokens] : changes)
        edit(files[place.first].lines[place.second - 1], tokens);
    return files;
}

} // namespace clfilter::cuda
