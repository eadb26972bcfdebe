#include "source/cuda/spaces.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <deque>
#include <set>

namespace clfilter::cuda {
namespace {

constexpr std::size_t most_copies = 32;

/// The space of each parameter, or nothing for one that is no pointer.
using Spaces = std::vector<std::string>;
/// The qualifier to put before some tokens.
using Marks = std::map<int, std::string>;

bool is_address(const Declarator& each, bool is_parameter) {
    return each.stars > 0 || each.is_alias() || (is_parameter && each.rank > 0);
}

/// Follows the pointers through one function, for one set of its parameters' spaces.
class Tracer {
public:
    Tracer(const Function& function, const Spaces& spaces, Variables outside)
        : function_(function), code_(function.code), variables_(std::move(outside)) {
        for (std::size_t i = 0; i < spaces.size(); ++i) {
            const Declarator& parameter = function.parameters[i];
            variables_[code_[parameter.name]] = {spaces[i].empty() ? "private" : spaces[i],
                                                 parameter.rank};
            if (!spaces[i].empty())
                marks[parameter.start] = spaces[i];
        }
    }

    /// `on_call` hears of each name that stands before a parenthesis.
    void run(const auto& on_call) {
        auto declared = function_.variables.begin();
        for (int at = function_.body; at < code_.size(); ++at) {
            if (declared != function_.variables.end() && declared->name == at)
                declare(*declared++);
            else if (code_[at + 1] == "=" && unset_.contains(code_[at]) && code_[at - 1] != "*")
                assign(at);
            else if (code_[at] == "return" && code_[function_.name - 1] == "*")
                marks.emplace(function_.name - 1, space_of(at + 1, code_.next(at, {";"})));
            else if (ends_pointer_type(at))
                marks[first_star(at)] = space_of(at + 2, code_.next(at + 2, {",", ";"}));
            else if (code_.is_name(at) && code_[at + 1] == "(")
                on_call(at);
        }
    }

    /// Of the first address in an expression. With `is_taken`, that of the expression itself.
    [[nodiscard]] std::string space_of(int begin, int end, bool is_taken = false) const {
        for (int at = begin; at < end; ++at) {
            if (code_[at].starts_with('"'))
                return "constant";
            if (code_[at] == "[" || code_[at - 1] == "sizeof")
                at = code_.close(at);
            is_taken |=
                code_[at] == "&" && (at == begin || is_among(code_[at - 1], {"(", "?", ":"}) ||
                                     code_.has_at(at - 2, "* )"));
            const auto found = variables_.find(code_[at]);
            if (found == variables_.end() || is_among(code_[at - 1], {".", "->"}))
                continue;
            int rank = found->second.rank;
            int after = at + 1;
            for (; code_[after] == "["; after = code_.close(after) + 1)
                --rank;
            const bool has_array_member = is_among(code_[after], {".", "->"}) && after + 2 == end;
            if (is_taken || has_array_member || (rank > 0 && code_[after] != "->"))
                return found->second.space;
        }
        return "global";
    }

    Marks marks;

private:
    /// As in a cast.
    [[nodiscard]] bool ends_pointer_type(int at) const {
        return code_[at] == "*" && is_among(code_[at + 1], {")", ">"}) &&
               code_.is_name(first_star(at) - 1);
    }

    [[nodiscard]] int first_star(int at) const { return code_[at - 1] == "*" ? at - 1 : at; }

    void declare(const Declarator& each) {
        const auto has = [&](std::string_view word) {
            return code_.has(word, each.type, each.type_end);
        };
        Variable variable{has("__shared__") ? "local" : "private", each.rank};
        unset_.erase(code_[each.name]);
        if (is_address(each, false) || (has("auto") && is_pointer(each))) {
            variable = {space_of(each.value, each.end, each.is_reference),
                        std::max(each.rank, each.is_reference ? 0 : 1)};
            if (!has("auto"))
                marks[each.start] = variable.space;
            if (each.value == each.end || is_among(code_[each.value], {"nullptr", "NULL", "0"}))
                unset_[code_[each.name]] = each.start;
        }
        variables_[code_[each.name]] = variable;
    }

    /// Whether its initializer plainly is one.
    [[nodiscard]] bool is_pointer(const Declarator& each) const {
        const auto first = variables_.find(code_[each.value]);
        return code_[each.value] == "&" ||
               code_.has("reinterpret_cast", each.value, each.value + 1) ||
               (first != variables_.end() && first->second.rank > 0 &&
                code_[each.value + 1] != "[");
    }

    void assign(int name) {
        const std::string space = space_of(name + 2, code_.next(name, {",", ";"}));
        marks[unset_.extract(code_[name]).mapped()] = variables_[code_[name]].space = space;
    }

    const Function& function_;
    const Code& code_;
    Variables variables_;
    std::map<std::string, int> unset_; ///< The pointers that point nowhere yet, and their marks.
};

class Assigner {
public:
    Assigner(const Program& program, const std::vector<Function>& functions,
             const Variables& outside)
        : program_(program), outside_(outside) {
        for (const Function& function : functions)
            by_name_.emplace(function.code[function.name], &function);
        for (const Function& function : functions)
            if (function.is_kernel)
                trace_from(function);
        // What is left is called only through a macro.
        for (const Function& function : functions)
            if (!copies_.contains(&function))
                trace_from(function);
        for (const Function& function : functions)
            put(function);
    }

private:
    void trace_from(const Function& first) {
        Spaces all_global;
        for (const Declarator& parameter : first.parameters)
            all_global.emplace_back(is_address(parameter, true) ? "global" : "");
        want(first, all_global);
        for (; !waiting_.empty(); waiting_.pop_front()) {
            const Function& function = *waiting_.front().first;
            const Spaces spaces = waiting_.front().second;
            Tracer tracer(function, spaces, outside_);
            tracer.run([&](int name) { note_call(function.code, name, tracer); });
            copies_[&function][spaces] = tracer.marks;
        }
    }

    void want(const Function& function, const Spaces& spaces) {
        if (copies_[&function].try_emplace(spaces).second)
            waiting_.emplace_back(&function, spaces);
        if (copies_[&function].size() > most_copies)
            program_.refuse(
                function.code.token(0),
                fmt::format("a function that is called with more than {} mixes of address spaces",
                            most_copies));
    }

    void note_call(const Code& code, int name, const Tracer& tracer) {
        for (auto [found, end] = by_name_.equal_range(code[name]); found != end; ++found) {
            const Function& callee = *found->second;
            const std::vector<int> starts = code.arguments(name + 1);
            if (starts.size() != callee.parameters.size() + 1)
                continue;
            Spaces spaces;
            for (const Declarator& parameter : callee.parameters) {
                const std::size_t i = spaces.size();
                spaces.push_back(
                    is_address(parameter, true)
                        ? tracer.space_of(starts[i], starts[i + 1] - 1, parameter.is_reference)
                        : "");
            }
            want(callee, spaces);
        }
    }

    /// A mere declaration has no `return` to tell the space of its result.
    [[nodiscard]] Marks marks_of(const Function& function, const Spaces& spaces) const {
        Marks marks = copies_.at(&function).at(spaces);
        for (auto [found, end] = by_name_.equal_range(function.code[function.name]); found != end;
             ++found)
            if (const auto& copies = copies_.at(found->second);
                copies.contains(spaces) && copies.at(spaces).contains(found->second->name - 1))
                marks.emplace(function.name - 1, copies.at(spaces).at(found->second->name - 1));
        return marks;
    }

    void put(const Function& function) const {
        const Code& code = function.code;
        const auto& copies = copies_.at(&function);
        const auto mark = [&](const Spaces& spaces) {
            for (const auto& [at, space] : marks_of(function, spaces))
                code.token(at).put.insert(0, " " + space + " ");
        };
        // Users' overloads need it too.
        if (!function.is_kernel && code.size() > 0)
            code.token(0).put.insert(0, "_cu_overloaded ");
        std::string others;
        for (auto copy = std::next(copies.begin()); copy != copies.end(); ++copy) {
            std::vector<std::string> before;
            before.reserve(code.size());
            for (int at = 0; at < code.size(); ++at)
                before.push_back(code.token(at).put);
            mark(copy->first);
            others += " " + code.put(0, code.size());
            for (int at = 0; at < code.size(); ++at)
                code.token(at).put = before[at];
        }
        if (!others.empty() && code.token(0).section != code.token(code.size() - 1).section)
            program_.refuse(
                code.token(0),
                "a function with an #if that is called with pointers into several address spaces");
        mark(copies.begin()->first);
        if (!others.empty())
            code.token(code.size() - 1).put += others;
    }

    const Program& program_;
    const Variables& outside_;
    std::multimap<std::string, const Function*> by_name_;
    std::map<const Function*, std::map<Spaces, Marks>> copies_;
    std::deque<std::pair<const Function*, Spaces>> waiting_;
};

} // namespace

void assign_address_spaces(const Program& program, const std::vector<Function>& functions,
                           const Variables& outside) {
    const Assigner assigner(program, functions, outside);
}

} // namespace clfilter::cuda
