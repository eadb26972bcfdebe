#pragma once

#include "engine/engine.hpp"
#include "filters/chain.hpp"

namespace clfilter {

/// The filters of a command line, checked as far as that can be done without a device.
class ChainRequest {
public:
    /// Parses the built-in filters, and sanitizes the users' kernels.
    ChainRequest(const std::vector<std::string>& filters, const SourceOptions& options,
                 Reporter& reporter);

    /// Builds the users' kernels.
    [[nodiscard]] Chain bind(Engine& engine) const;

private:
    std::vector<std::variant<Step, ProgramText>> steps_;
};

} // namespace clfilter
