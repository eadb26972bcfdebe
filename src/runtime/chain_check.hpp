#pragma once

#include "runtime/chain_request.hpp"
#include "user_kernel/check/check.hpp"

namespace clfilter {

struct BoundArgument {
    std::string name;
    std::string type;
    std::string value;
    std::size_t bytes = 0;
};

/// How one kernel of a chain is bound.
struct CheckedKernel {
    std::string file;
    std::string kernel;
    std::string label;
    std::string binding;
    std::string in_words;
    /// The kernel with nothing left to probe, and with stand-ins for the chain's names.
    std::string alone;
    ImageSize size; ///< Of the picture for which the range and the bytes hold.
    NdRange range;
    std::vector<BoundArgument> arguments;
};

struct ChainCheck {
    std::string device;
    std::vector<CheckedKernel> kernels;
    std::vector<Finding> findings;
};

/// A request that checks each of the users' kernels by itself (`check_kernel`), and then the chain
/// as a whole. Its one event has the bindings, before they are put to the test.
struct CheckChain {
    using Reply = ChainCheck;
    using Event = ChainCheck;

    ChainRequest chain;  ///< Settled.
    std::string picture; ///< A file of the user's to try it on too, or empty.

    Reply serve(Runtime& runtime, const Call& call,
                const std::function<void(const Event&)>& announce) const;
};

} // namespace clfilter
