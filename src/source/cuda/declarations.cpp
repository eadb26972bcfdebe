#include "source/cuda/declarations.hpp"

#include "base/text.hpp"

namespace clfilter::cuda {

bool is_scalar_type(std::string_view name) {
    return is_among(name, {"char", "uchar", "short", "ushort", "int", "uint", "unsigned", "long",
                           "ulong", "float", "double", "bool"});
}

bool is_vector_type(std::string_view name) {
    return name.size() > 1 && name.back() >= '2' && name.back() <= '4' &&
           is_scalar_type(name.substr(0, name.size() - 1));
}

std::vector<Declarator> read_declaration(const Code& code, int at, bool is_parameter) {
    if (!code.is_name(at) ||
        is_among(code[at], {"return", "else", "do", "goto", "case", "sizeof", "typedef", "enum"}))
        return {};
    int type_end = at;
    while (code.is_name(type_end))
        ++type_end;
    if (!is_among(code[type_end], {"*", "&"}) &&
        !(code.has_at(type_end, "( *") && code.has_at(type_end + 3, ") [")))
        --type_end;
    // As in a * f(b).
    if (code[type_end] == "*" && type_end == at + 1 && code[type_end + 2] == "(")
        return {};
    std::vector<Declarator> found;
    for (int start = type_end; type_end > at; start = found.back().end + 1) {
        Declarator one{.type = at, .type_end = type_end, .start = start, .name = start};
        for (; is_among(code[one.name], {"*", "&", "(", "const"}); ++one.name) {
            one.stars += code[one.name] == "*" ? 1 : 0;
            one.is_reference |= code[one.name] == "&";
        }
        one.is_copy = one.is_reference && (one.stars > 0 ? code.has_at(one.name - 2, "const &")
                                                         : code.has("const", at, type_end));
        one.rank = one.stars;
        one.value = code[start] == "(" ? code.close(start) + 1 : one.name + 1;
        for (; code[one.value] == "["; one.value = code.close(one.value) + 1)
            ++one.rank;
        if (!code.is_name(one.name) ||
            !(is_among(code[one.value], {"=", ";", ","}) ||
              (is_parameter ? code[one.value] == ")" : is_among(code[one.value], {"{", "("}))))
            break;
        if (code[one.value] == "{" && is_among(code[type_end - 1], {"struct", "union"}))
            break;
        one.end = code.next(one.value, {",", ";"});
        one.value += code[one.value] == "=" ? 1 : 0;
        if (one.end == code.size())
            break;
        found.push_back(one);
        if (is_parameter || code[one.end] != ",")
            break;
    }
    return found;
}

Function::Function(const Item& item)
    : code(item.code.kept()), is_kernel(item.kind == Item::Kind::kernel) {
    while (name < code.size() && (code[name] != item.names[0] || code[name + 1] != "("))
        ++name;
    const std::vector<int> starts = code.arguments(name + 1);
    for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
        const auto parameter = read_declaration(code, starts[i], true);
        // One without a name may still be a pointer.
        const int last = starts[i + 1] - 2;
        const int stars = code[last] == "*" ? 1 : 0;
        parameters.push_back(
            parameter.empty() ? Declarator{starts[i], last, last, last, last + 1, last + 1, stars,
                                           stars, code[last] == "&",
                                           code[last] == "&" && code.has("const", starts[i], last)}
                              : parameter[0]);
    }
    body = code.next(name + 1, {"{", ";"});
    for (int at = body + 1; at < code.size(); ++at) {
        if (!is_among(code[at - 1], {"{", "}", ";"}) && !code.has_at(at - 2, "for ("))
            continue;
        const auto declared = read_declaration(code, at, false);
        variables.insert(variables.end(), declared.begin(), declared.end());
        at = declared.empty() ? at : declared.back().end;
    }
}

} // namespace clfilter::cuda
