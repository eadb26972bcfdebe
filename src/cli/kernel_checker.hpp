#pragma once

#include "runtime/chain_check.hpp"
#include "user_kernel/run/plain_launch.hpp"

namespace clfilter {

/// Checks users' kernels in workers, and under Oclgrind by starting this program again.
struct KernelChecker {
    Runtime& runtime;
    double timeout = 0;
    const Call& call;

    /// `chain` must be settled. `picture` is a file to try it on too, or empty. `announce` hears of
    /// the bindings before they are put to the test.
    ChainCheck check(const ChainRequest& chain, const std::string& picture,
                     const std::function<void(const ChainCheck&)>& announce) const;

    /// What Oclgrind finds in the kernels of a `checked` chain.
    [[nodiscard]] std::vector<Finding> look_deeper(const ChainRequest& chain,
                                                   const ChainCheck& checked,
                                                   const SourceOptions& options,
                                                   const std::string& picture) const;
    /// The same for one launch.
    [[nodiscard]] std::vector<Finding> look_deeper(const KernelSource& source,
                                                   const LaunchRequest& launch,
                                                   const SourceOptions& options) const;
};

} // namespace clfilter
