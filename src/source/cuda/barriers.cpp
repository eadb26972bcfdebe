#include "source/cuda/barriers.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clfilter::cuda {
namespace {

bool has_barrier(const Code& code) {
    return code.has("__syncthreads", 0, code.size());
}

void lead_returns(const Function& kernel) {
    const Code& code = kernel.code;
    int first_return = kernel.body;
    while (first_return < code.size() && !code.has_at(first_return, "return ;"))
        ++first_return;
    std::vector<int> barriers;
    for (int at = kernel.body + 1; at < code.size(); at = code.close(at) + 1) {
        if (at > first_return && code.has_at(at, "__syncthreads ( ) ;") &&
            is_among(code[at - 1], {";", "}"}) && code.token(at).section == code.token(0).section)
            barriers.push_back(at);
        else if (code.has("__syncthreads", std::max(at, first_return), code.close(at) + 1))
            return;
    }
    if (barriers.empty())
        return;
    code.token(kernel.body).put += " bool _cu_gone = false;";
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

void lead_returns_to_barriers(const DeviceCode& device, const std::vector<Function>& functions) {
    const auto hides_barrier = [](const Function& each) {
        return !each.is_kernel && has_barrier(each.code);
    };
    if (std::ranges::any_of(functions, hides_barrier) ||
        std::ranges::any_of(device.macros, has_barrier))
        return;
    for (const Function& function : functions)
        if (function.is_kernel && function.has_body())
            lead_returns(function);
}

} // namespace clfilter::cuda
