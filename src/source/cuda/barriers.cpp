#include "source/cuda/barriers.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clfilter::cuda {
namespace {

using Names = std::set<std::string>;

/// The first place from `at` on of one of `names`, or `end`.
int first_of(const Names& names, const Code& code, int at, int end) {
    while (at < end && !names.contains(code[at]))
        ++at;
    return at;
}

/// `word`, and the macros and `functions` that lead to it.
Names names_for(const char* word, const Program& program, const std::vector<Function>& functions) {
    Names names{word};
    for (std::size_t known = 0; known != names.size();) {
        known = names.size();
        const auto add = [&](const std::string& name, const Code& code) {
            if (first_of(names, code, 0, code.size()) < code.size())
                names.insert(name);
        };
        for (const auto& [name, body] : program.macros())
            add(name, body);
        for (const Function& function : functions)
            if (!function.is_kernel)
                add(function.code[function.name], function.code);
    }
    return names;
}

/// The place of each `return` whose `if` goes by the block and the arguments alone.
std::set<int> returns_of_all(const Function& kernel) {
    const Code& code = kernel.code;
    Names shared{"blockIdx", "blockDim", "gridDim"};
    for (const Declarator& each : kernel.parameters)
        if (each.rank == 0 && !code.may_change(code[each.name], kernel.body, code.size()))
            shared.insert(code[each.name]);
    std::set<int> returns;
    for (int at = kernel.body + 1; at < code.size(); at = code.close(at) + 1) {
        if (!code.has_at(at, "if (") || !is_among(code[at - 1], {";", "{", "}"}))
            continue;
        const int end = code.close(at + 1);
        bool is_shared = true;
        for (int word = at + 2; word < end; ++word)
            is_shared &=
                !code.is_name(word) || code[word - 1] == "." || shared.contains(code[word]);
        if (is_shared)
            returns.insert(end + (code[end + 1] == "{" ? 2 : 1));
    }
    return returns;
}

void lead_returns(const Code& code, int body, int first_return, const std::vector<int>& barriers) {
    code.token(body).put += " bool _cu_gone = false;";
    int at = first_return;
    for (std::size_t next = 0; next < barriers.size(); ++next) {
        for (; at < barriers[next]; ++at)
            if (code.has_at(at, "return ;"))
                code.token(at).put =
                    fmt::format("do {{ _cu_gone = true; goto _cu_barrier{}; }} while (0)", next);
        code.token(at).put.insert(0, fmt::format("_cu_barrier{}: ", next));
        code.token(at + 3).put += next + 1 < barriers.size()
                                      ? fmt::format(" if (_cu_gone) goto _cu_barrier{};", next + 1)
                                      : " if (_cu_gone) return;";
    }
}

} // namespace

void lead_returns_to_barriers(const Program& program, const std::vector<Function>& functions) {
    const auto kernel = std::ranges::find_if(
        functions, [](const Function& each) { return each.is_kernel && each.has_body(); });
    if (kernel == functions.end())
        return;
    const Code& code = kernel->code;
    const Names waits = names_for("__syncthreads", program, functions);
    Names leaves = names_for("return", program, {});
    const std::set<int> of_all = returns_of_all(*kernel);
    int first = first_of(leaves, code, kernel->body, code.size());
    while (first < code.size() && of_all.contains(first))
        first = first_of(leaves, code, first + 1, code.size());

    leaves.erase("return");
    std::vector<int> barriers;
    for (int at = kernel->body + 1; at < code.size(); at = code.close(at) + 1) {
        const int end = std::min(code.close(at) + 1, code.size());
        const int barrier = first_of(waits, code, at, end);
        if (end <= first || barrier == end)
            continue;
        if (!code.has_at(at, "__syncthreads ( ) ;") || !is_among(code[at - 1], {";", "}"}) ||
            code.token(at).conditions != code.token(0).conditions ||
            first_of(leaves, code, first, at) < at)
            program.refuse(code.token(barrier), "this barrier after a return that only some "
                                                "threads may take; let all of them reach it");
        barriers.push_back(at);
    }
    if (!barriers.empty())
        lead_returns(code, kernel->body, first, barriers);
}

} // namespace clfilter::cuda
