#pragma once

#include "source/source_file.hpp"

#include <map>
#include <memory>

// CUDA source as tokens. A translation only says what is put in place of each, so every line stays
// where it is, and a compiler's message can be traced to the user's column.

namespace clfilter::cuda {

/// It begins each name that the translation gives, and is taken off again in messages.
inline constexpr std::string_view prefix = "_cu_";

struct Token {
    std::string text;
    std::string put; ///< Empty for one that is left out.
    int file = 0;
    Position position;     ///< In the ASCII line.
    bool is_glued = false; ///< No blank stands before it.
    int section = 0;       ///< How many conditional directives are ahead of it.
    int conditions = 0;    ///< How many of those are still open.

    [[nodiscard]] bool is_name() const;
    [[nodiscard]] bool is_number() const { return text[0] >= '0' && text[0] <= '9'; }
};

/// Some tokens of a program, in their order. It may be read past either end, where they are empty.
class Code {
public:
    Code() = default;
    explicit Code(std::vector<Token*> tokens);

    [[nodiscard]] int size() const { return static_cast<int>(tokens_.size()); }
    [[nodiscard]] const std::string& operator[](int at) const;
    [[nodiscard]] Token& token(int at) const { return *tokens_.at(at); }
    [[nodiscard]] bool is_name(int at) const {
        return at >= 0 && at < size() && token(at).is_name();
    }
    /// Whether these texts, separated by blanks, stand from `at` on.
    [[nodiscard]] bool has_at(int at, std::string_view texts) const;
    [[nodiscard]] bool has(std::string_view text, int begin, int end) const;
    /// The bracket that closes the one at `at`, or `size()` if none does. Any other token is its
    /// own.
    [[nodiscard]] int close(int at) const { return at < size() ? closes_.at(at) : size(); }
    /// The first of `texts` from `at` on that is in no further brackets, or the bracket that closes
    /// what `at` is in, or `size()`.
    [[nodiscard]] int next(int at, std::initializer_list<std::string_view> texts) const;
    /// The first token of each argument in the parentheses at `open`, and then one past the last.
    [[nodiscard]] std::vector<int> arguments(int open) const;
    /// What follows the name at `at` with its subscripts and members.
    [[nodiscard]] int after_operand(int at) const;
    /// Whether the variable, or a part of it, is assigned to or has its address passed.
    [[nodiscard]] bool may_change(std::string_view name, int begin, int end) const;
    [[nodiscard]] int depth() const { return depth_; }

    [[nodiscard]] Code part(int begin, int end) const;
    /// Without those that are left out.
    [[nodiscard]] Code kept() const;
    /// What is put for some of them, on one line.
    [[nodiscard]] std::string put(int begin, int end) const;
    void leave_out(int begin, int end) const;

private:
    std::vector<Token*> tokens_;
    std::vector<int> closes_;
    int depth_ = 0;
};

/// The tokens of a program's files.
class Program {
public:
    /// It leaves out pragmas that change no result, and skips what is under `#if 0`.
    explicit Program(const std::vector<SourceFile>& files);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    /// For each file, all that is in no directive.
    [[nodiscard]] const std::vector<Code>& files() const { return code_; }
    /// Each with its `#`.
    [[nodiscard]] const std::vector<Code>& directives() const { return directives_; }
    /// What follows each macro's name.
    [[nodiscard]] const std::multimap<std::string, Code>& macros() const { return macros_; }

    /// A kernel Error which shows the token's line and says that `what` has no translation.
    [[noreturn]] void refuse(const Token& token, const std::string& what) const;
    /// The files with what is put in place of each token.
    [[nodiscard]] std::vector<SourceFile> translated() const;

private:
    std::vector<Token*> read(int file, int first_line, int lines);

    const std::vector<SourceFile>& sources_;
    std::vector<std::unique_ptr<Token>> tokens_;
    int section_ = 0;
    int conditions_ = 0;
    std::vector<Code> code_;
    std::vector<Code> directives_;
    std::multimap<std::string, Code> macros_;
};

} // namespace clfilter::cuda
