#pragma once

#include "frontend/chain_options.hpp"
#include "frontend/shared_options.hpp"
#include "runtime/job.hpp"

namespace clfilter {

/// The options of `apply`, and the job that they describe.
class ApplyOptions {
public:
    /// Those that need files to come from and to go to.
    Options for_files();
    /// Those that hold for a lone picture too.
    Options for_pictures();
    Option format_option();
    Option base_option();

    /// Once the options are taken, and the job has its inputs: completes the job, but for its
    /// destination. `notice` hears of each recipe.
    void settle_chain(const PathNotice& notice = {});
    /// A usage Error if the destination, which is no array, contradicts itself or the inputs.
    void check_destination();

    ChainOptions chain;
    EngineOptions engine = default_engine_options();
    Job job{.timeout = default_timeout};
    std::optional<std::uint64_t> seed;

private:
    Options destination_options();
    Options write_options();

    int jobs_ = 0; ///< Unless the user gives it.
};

} // namespace clfilter
