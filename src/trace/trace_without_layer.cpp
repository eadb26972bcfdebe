#include "trace/trace.hpp"

namespace clfilter {

TraceResult run_trace(Runtime& /*runtime*/, const TraceRequest& /*request*/,
                      const HearNotice& /*hear*/) {
    throw Error(Fault::device, "trace is missing from this build, which has no loader layer")
        .with_hint("trace the program on Linux; verify --suite replays its recording here too");
}

} // namespace clfilter
