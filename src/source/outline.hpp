#pragma once

#include "source/program_text.hpp"

namespace clfilter {

using Tokens = std::vector<std::string>;

/// The macros, functions and types of a program, found without a compiler. Apart from `#if 0`,
/// every branch of a conditional counts.
class Outline {
public:
    explicit Outline(const ProgramText& program);

    /// The tokens of a function and of all the functions and macros that it names, and so on. Where
    /// that cannot be told, and for no name, those of the whole program. Literal text is left out.
    [[nodiscard]] Tokens reachable_from(const std::string& function) const;
    /// `tokens` with each macro that takes no arguments replaced by its last definition, and each
    /// constant outside a function by its number, and each typedef of one word by that.
    [[nodiscard]] Tokens expand(const Tokens& tokens) const;
    /// What stands between the braces of the struct that has this tag or typedef name.
    [[nodiscard]] std::optional<Tokens> struct_fields(const std::string& name) const;

    [[nodiscard]] bool defines(const std::string& macro) const { return macros_.contains(macro); }
    /// Whether some kernel has a parameter of this name.
    [[nodiscard]] bool has_parameter(const std::string& name) const;
    [[nodiscard]] std::vector<std::string> kernels() const;

    struct Heading {
        std::vector<Tokens> parameters;
        ProgramText::Origin body; ///< The line of the brace that opens it.
    };
    /// Of a kernel's first definition.
    [[nodiscard]] std::optional<Heading> heading_of(const std::string& kernel) const;
    /// The kernel whose definition holds a line.
    [[nodiscard]] std::optional<std::string> kernel_at(int file, int line) const;

private:
    /// A declaration or definition outside any function.
    struct Item {
        std::string function; ///< Empty unless it defines one.
        Tokens tokens;
        int file = 0;
        int first_line = 0;
        int body_line = 0;
        int last_line = 0;
    };

    void read_file(const SourceFile& source, int file);
    void take(const std::string& token, int file, int line);

    std::vector<Item> items_;
    std::multimap<std::string, Tokens> macros_;
    std::map<std::string, std::string> aliases_;
    int braces_ = 0;
    int parentheses_ = 0;
    bool item_open_ = false;
    std::string callee_; ///< The latest name before an outermost parenthesis.
    bool balanced_ = true;
};

} // namespace clfilter
