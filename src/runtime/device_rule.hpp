#pragma once

#include "runtime/chain_request.hpp"
#include "runtime/file_job.hpp"

// Whether a job is better done without starting a GPU. The answer follows from the chain, the
// pictures' sizes and the number of cores, and never from a clock or the machine's load.

namespace clfilter {

struct DriverChoice {
    enum class Device { cpu, gpu, unknown, none };

    Device device = Device::unknown; ///< As far as that is known before a driver has started.
    /// A driver to start alone for it. If empty, all are started, and the user's wish chooses.
    std::string sole;
};

/// `reporter` is told the reason. All drivers are started for a chain
/// with a user's kernel, and none for a job that only measures and would gain nothing by a GPU.
DriverChoice choose_drivers(Runtime& runtime, const ChainRequest& request,
                            const std::vector<Entry>& entries, const JobSettings& settings,
                            Reporter& reporter);

/// Whether most files, to judge by a few, are small ones that the device decodes.
bool are_small_and_decoded_on_device(const std::vector<Entry>& entries, const ReadOptions& read);

} // namespace clfilter
