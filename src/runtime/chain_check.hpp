#pragma once

#include "runtime/chain_request.hpp"
#include "user_kernel/check/check.hpp"

namespace clfilter {

struct BoundArgument {
    std::string name;
    std::string type;
    std::string value;

    static auto fields(auto& self) { return std::tie(self.name, self.type, self.value); }
};

/// How one kernel of a chain is bound.
struct CheckedKernel {
    std::string file;
    std::string kernel;
    std::string label;
    std::string binding;
    /// The kernel with nothing left to probe, and with stand-ins for the chain's names.
    std::string alone;
    std::vector<BoundArgument> arguments;

    static auto fields(auto& self) {
        return std::tie(self.file, self.kernel, self.label, self.binding, self.alone,
                        self.arguments);
    }
};

struct ChainCheck {
    std::string device;
    std::vector<CheckedKernel> kernels;
    std::vector<Finding> findings;

    static auto fields(auto& self) { return std::tie(self.device, self.kernels, self.findings); }
};

/// Checks each of the users' kernels by itself (`check_kernel`), and then the chain as a whole, in
/// a child process. There `announce` sees the bindings before they are put to the test.
ChainCheck check_chain(ChainRequest& request, const EngineOptions& options, double timeout,
                       Reporter& reporter, const std::function<void(const ChainCheck&)>& announce);

} // namespace clfilter
