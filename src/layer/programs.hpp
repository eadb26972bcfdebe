#pragma once

#include "layer/sources.hpp"
#include "source/usage.hpp"

namespace clfilter::layer {

/// A program as it was last built. It never changes.
struct Build {
    std::shared_ptr<const Source> source; ///< Null unless it was built from one source.
    std::string given_options;
    BuildOptions options;
    std::uint64_t hash = 0; ///< Of the source and the options.
    /// Completes "its program ..." if there is no source.
    const char* origin = nullptr;

    /// Nothing if there is no source, or if that cannot be read.
    [[nodiscard]] std::optional<Usage> usage_of(const std::string& kernel) const;
};

using Builds = Registry<cl_program, const Build>;

} // namespace clfilter::layer
