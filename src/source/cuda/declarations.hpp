#pragma once

#include "source/cuda/items.hpp"

namespace clfilter::cuda {

/// One name of a declaration. The numbers are places in its Code.
struct Declarator {
    int type = 0; ///< Where the declaration begins.
    int type_end = 0;
    int start = 0; ///< Its own first token: a star, an ampersand, a parenthesis or its name.
    int name = 0;
    int value = 0; ///< Where its initializer begins, or `end` if it has none.
    int end = 0;   ///< The comma, semicolon or parenthesis after it.
    int stars = 0;
    int rank = 0; ///< Its stars and its array's dimensions.
    bool is_reference = false;
    bool is_copy = false; ///< It is a constant reference, for which a value stands.

    /// Whether it is a reference for which a pointer stands.
    [[nodiscard]] bool is_alias() const { return is_reference && !is_copy; }
};

bool is_scalar_type(std::string_view name);
bool is_vector_type(std::string_view name);

/// The declaration that begins at `at`. Empty if what is there does not look like one. A parameter
/// has one name only.
std::vector<Declarator> read_declaration(const Code& code, int at, bool is_parameter);

/// A function's heading and its body.
struct Function {
    Code code;
    bool is_kernel = false;
    int name = 0;
    std::vector<Declarator> parameters;
    int body = 0; ///< Its opening brace, or the semicolon of a mere declaration.
    std::vector<Declarator> variables;

    /// Its words must have been translated.
    explicit Function(const Item& item);

    [[nodiscard]] bool has_body() const { return code[body] == "{"; }
};

} // namespace clfilter::cuda
