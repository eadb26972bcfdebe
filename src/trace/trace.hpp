#pragma once

#include "trace/recorder.hpp"

namespace clfilter {

struct TraceRequest {
    std::vector<std::string> command;
    double timeout = 60; ///< Seconds that one launch may take.
    RecordingOptions recording;
    std::vector<std::string> allowed; ///< The kinds of error that count as warnings.
};

struct TraceFinding {
    layer::Notice notice;
    std::size_t count = 1; ///< With its repeats.
};

struct KernelTally {
    std::string kernel;
    std::string device;
    std::size_t launches = 0;
    double ms = 0;
};

struct TraceResult {
    Ending ending;
    std::size_t processes = 0; ///< That have used OpenCL.
    std::vector<TraceFinding> findings;
    std::vector<KernelTally> kernels; ///< The one with the most time first.
    Recording recording;

    [[nodiscard]] std::size_t count(Severity severity) const {
        return std::ranges::count(findings, severity,
                                  [](const TraceFinding& each) { return each.notice.severity; });
    }
};

/// Runs a program with the layer in it, and in its children, until it ends. `hear` gets each
/// finding as it is made, and no repeat. Call `take_over_signals` first.
TraceResult run_trace(Runtime& runtime, const TraceRequest& request, const HearNotice& hear);

} // namespace clfilter
