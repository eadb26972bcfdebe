#include "source/cuda/differences.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clfilter::cuda {
namespace {

/// CUDA's vectors of three are three numbers long, and OpenCL's four. So nothing may count on the
/// size of what holds one.
class Triples {
public:
    Triples(const Program& program, const DeviceCode& device) : program_(program) {
        for (const auto& [name, body] : program.macros())
            if (body.size() == 1 && is_type(body[0]))
                types_.insert(name);
        for (const Item& item : device.items) {
            const Code& code = item.code;
            for (int at = 0; at < code.size(); ++at) {
                if (!is_type(code[at]))
                    continue;
                if (item.kind == Item::Kind::type)
                    types_.insert(item.names.begin(), item.names.end());
                if (item.kind == Item::Kind::type && code.has("union", 0, at))
                    refuse(code, at);
            }
            if (item.kind == Item::Kind::variable)
                outside_.merge(variables_in(code));
        }
    }

    void check(const Code& code) const {
        const std::set<std::string> own = variables_in(code);
        for (int at = 0; at < code.size(); ++at) {
            const bool ends_cast = code.has_at(at, "* )") || code.has_at(at, "* >");
            if (const int type = at - (code[at - 1] == "const" ? 2 : 1);
                ends_cast && is_type(code[type]))
                refuse(code, type);
            if (!ends_cast && code[at] != "sizeof")
                continue;
            int operand = at + (ends_cast ? 2 : 1);
            while (is_among(code[operand], {"(", "&", "*", "struct", "const"}))
                ++operand;
            if (is_type(code[operand]) || own.contains(code[operand]) ||
                outside_.contains(code[operand]))
                refuse(code, operand);
        }
    }

private:
    [[nodiscard]] std::set<std::string> variables_in(const Code& code) const {
        std::set<std::string> names;
        for (int at = 0; at < code.size(); ++at) {
            if (!is_type(code[at]))
                continue;
            for (const bool is_parameter : {false, true})
                for (const Declarator& each : read_declaration(code, at, is_parameter))
                    names.insert(code[each.name]);
        }
        return names;
    }

    [[nodiscard]] bool is_type(const std::string& name) const {
        return (is_vector_type(name) && name.back() == '3') || types_.contains(name);
    }

    [[noreturn]] void refuse(const Code& code, int at) const {
        program_.refuse(
            code.token(at),
            fmt::format("the size of {}{}, which a cast of a pointer, a union or sizeof counts on",
                        is_vector_type(code[at]) ? "" : "the vector of three in ", code[at]));
    }

    const Program& program_;
    std::set<std::string> types_;
    std::set<std::string> outside_; ///< The variables outside any function.
};

/// Whether a macro uses the name, and not as one of its parameters.
bool is_free_in(const Code& macro, const std::string& name) {
    const int body = macro[0] == "(" && macro.token(0).is_glued ? macro.close(0) : 0;
    for (int at = body; at < macro.size(); ++at)
        if (macro[at] == name && !is_among(macro[at - 1], {".", "->"}))
            return !macro.has(name, 0, body);
    return false;
}

/// A reference becomes a pointer, and each use of its name is rewritten.
void check_reference(const Program& program, const DeviceCode& device, const Function& function,
                     const Declarator& each, int scope_end) {
    const Code& code = function.code;
    const std::string& name = code[each.name];
    const bool is_in_macro = std::ranges::any_of(
        device.macros, [&](const Code& macro) { return is_free_in(macro, name); });
    for (int at = each.end; at < scope_end && is_in_macro; ++at)
        if (program.macros().contains(code[at]))
            program.refuse(code.token(each.name), "a reference that a macro names");
    for (const Declarator& other : function.variables)
        if (other.name > each.name && other.name < scope_end && code[other.name] == name)
            program.refuse(code.token(other.name), "a variable that hides a reference");
}

/// Whether the variable is given to a function that could change it through a reference.
bool is_lent(const std::vector<Function>& functions, const Code& code, int call,
             const std::string& name) {
    if (code[call + 1] != "(")
        return false;
    const std::vector<int> starts = code.arguments(call + 1);
    for (const Function& callee : functions)
        for (std::size_t i = 0; callee.code[callee.name] == code[call] &&
                                i < std::min(callee.parameters.size(), starts.size() - 1);
             ++i)
            if (callee.parameters[i].is_alias() && code[starts[i]] == name)
                return true;
    return false;
}

/// One variable may not be both a constant reference, which is a copy, and one that changes it.
void check_call(const Program& program, const Function& callee, const Code& code, int call) {
    const std::vector<int> starts = code.arguments(call + 1);
    if (starts.size() != callee.parameters.size() + 1)
        return;
    std::map<std::string, bool> is_copy;
    for (std::size_t i = 0; i < callee.parameters.size(); ++i)
        if (const Declarator& each = callee.parameters[i];
            each.is_reference &&
            is_copy.emplace(code.put(starts[i], starts[i + 1] - 1), each.is_copy).first->second !=
                each.is_copy)
            program.refuse(code.token(call),
                           "a constant reference to what the same call changes; leave out const");
}

/// A constant reference becomes a copy, so what it refers to must stay as it is while it is used.
void check_copy(const Program& program, const std::vector<Function>& functions, const Code& code,
                const Declarator& each, int scope_end) {
    const int root = each.value + (code[each.value] == "*" ? 1 : 0);
    if (!code.is_name(root) || code.after_operand(root) != each.end)
        return;
    int used_until = each.end;
    for (int at = each.end, statement = at; at < scope_end; ++at) {
        statement = code[at] == ";" ? at : statement;
        used_until = code[at] == code[each.name] ? statement : used_until;
    }
    // A later round of a loop uses it again.
    for (int at = each.end; at <= used_until + 1; ++at) {
        if (!is_among(code[at], {"for", "while", "do"}))
            continue;
        const int body = code[at] == "do" ? at + 1 : code.close(at + 1) + 1;
        const int end = code.close(code.next(body, {"{", ";"}));
        used_until = code.has(code[each.name], at, end) ? std::max(used_until, end) : used_until;
    }
    bool is_given = false;
    for (int at = each.end; at < used_until; ++at)
        is_given |= is_lent(functions, code, at, code[root]);
    if (is_given || code.may_change(code[root], each.end, used_until) ||
        (code[root + 1] == "[" && code.has("__syncthreads", each.end, used_until)))
        program.refuse(code.token(each.name),
                       "a constant reference to what changes while it is used; leave out const");
}

/// C has no bool and no char in an expression, so `auto` would make an int of those.
bool has_narrow_type(const Code& code, const Declarator& each) {
    if (const int choice = code.next(each.value, {"?", ";"});
        choice + 1 < each.end &&
        (code.token(choice + 1).is_number() ||
         (code[each.end - 2] == ":" && code.token(each.end - 1).is_number())))
        return false;
    for (int at = each.value; at < each.end; ++at)
        if (is_among(code[at], {"?", "==", "!=", "<=", ">=", "&&", "!", "true", "false"}) ||
            code[at].starts_with('\'') || code.has_at(at, "| |") ||
            (is_among(code[at], {"<", ">"}) && !code.has("static_cast", each.value, at) &&
             code[at + 1] != code[at] && code[at - 1] != code[at]))
            return true;
    return false;
}

void check_function(const Program& program, const DeviceCode& device,
                    const std::vector<Function>& functions, const Function& function) {
    const Code& code = function.code;
    for (int at = function.body; at < code.size(); ++at) {
        if (code[at + 1] != "(")
            continue;
        for (const Function& callee : functions)
            if (code[at] == callee.code[callee.name])
                check_call(program, callee, code, at);
    }
    for (const Declarator& each : function.parameters)
        if (each.is_alias())
            check_reference(program, device, function, each, code.size());
    for (const Declarator& each : function.variables) {
        const int scope_end = code.next(each.end, {});
        if (each.is_copy)
            check_copy(program, functions, code, each, scope_end);
        else if (each.is_reference)
            check_reference(program, device, function, each, scope_end);
        else if (code.has("auto", each.type, each.type_end) && has_narrow_type(code, each) &&
                 code.may_change(code[each.name], each.end, scope_end))
            program.refuse(code.token(each.name), "auto for this value; name its type");
    }
}

} // namespace

void refuse_differences(const Program& program, const DeviceCode& device,
                        const std::vector<Function>& functions) {
    const Triples triples(program, device);
    for (const Code& macro : device.macros)
        triples.check(macro);
    for (const Item& item : device.items) {
        const Code& code = item.code;
        triples.check(code);
        for (int at = code.next(0, {"{"}); at < code.size(); ++at) {
            const int end = code[at] == "static" ? code.next(at, {";", "="}) : 0;
            const auto has = [&](std::string_view word) { return code.has(word, at - 1, end); };
            if (end == 0 || has("const") || has("constexpr") || has("__shared__"))
                continue;
            const auto declared = read_declaration(code, at, false);
            if (declared.size() != 1 || declared[0].value == declared[0].end ||
                code.may_change(code[declared[0].name], declared[0].end, code.size()))
                program.refuse(code.token(at), "a static variable that is not constant");
        }
    }
    for (const Function& function : functions)
        check_function(program, device, functions, function);
}

} // namespace clfilter::cuda
