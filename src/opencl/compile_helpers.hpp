#pragma once

#include "opencl/program.hpp"

#include <span>
#include <stop_token>

// PoCL and NVIDIA's driver compile one program at a time in a process, so only processes can
// compile side by side. Each result comes back through the program cache.

namespace clfilter {

/// A request for a worker that does nothing else.
struct CompileRequest {
    using Reply = std::optional<std::string>; ///< The log, if the build fails.
    static constexpr bool keeps_worker = true;

    int device = 0;
    std::string cache_folder;
    std::string text;
    std::string options;
};

/// Has workers of the program `helper` serve `requests`, and waits for them. It returns how many
/// there were: none, where they would not help or might not fit. What a helper fails to build is
/// merely not in the cache.
int compile_side_by_side(const std::string& helper, const DeviceInfo& device,
                         std::span<const CompileRequest> requests, const std::stop_token& stop);

} // namespace clfilter
