#include "cli/worker.hpp"

#include "base/os/machine.hpp"
#include "cli/own_process.hpp"
#include "opencl/compile_helpers.hpp"
#include "opencl/driver_scratch.hpp"
#include "runtime/assessment.hpp"
#include "runtime/chain_check.hpp"
#include "runtime/host_request.hpp"
#include "runtime/job_requests.hpp"
#include "runtime/launch_request.hpp"
#include "trace/recorded_case.hpp"
#include "verify/timing.hpp"
#include "verify/verification.hpp"

namespace clfilter {
namespace {

template <typename... Requests>
void offer_on(std::unique_ptr<Runtime>& runtime, RequestServer& server) {
    (server.offer<Requests>([&](const Requests& request, const auto&... more) {
        return request.serve(*runtime, more...);
    }),
     ...);
}

CompileRequest::Reply compile(const CompileRequest& request, std::optional<Context>& context,
                              Reporter& reporter) {
    if (!context) {
        // It launches nothing, so it needs few threads, and must be told what the launches will be.
        set_environment_variable("POCL_MAX_PTHREAD_COUNT", "1");
        set_environment_variable("POCL_CPU_MAX_CU_COUNT", "1");
        set_environment_variable("POCL_BINARY_SPECIALIZE_WG", "1-1-1-goffs0-smallgrid");
        context.emplace(std::to_string(request.device));
    }
    const auto hush = reporter.hush(Chatter::compiler);
    const ProgramCache cache(request.cache_folder);
    try {
        const Program built(*context, cache, request.text, request.options);
    } catch (const BuildError& error) {
        return error.log();
    }
    return std::nullopt;
}

} // namespace

void serve_requests(const std::string& socket, const std::string& board) {
    const DriverScratch scratch;
    ParentProcess parent(socket, board);
    std::unique_ptr<Runtime> runtime;
    std::optional<Context> compiler;
    RequestServer server;
    server.offer<RuntimeOptions>([&](const RuntimeOptions& options, const Call&) {
        // NOLINTNEXTLINE(modernize-make-unique): a Runtime cannot be moved.
        runtime.reset(
            new Runtime(make_runtime(options.engine, options.memory, options.is_lasting)));
        return true;
    });
    server.offer<CompileRequest>([&](const CompileRequest& request, const Call& call) {
        return compile(request, compiler, call.reporter);
    });
    offer_on<RecallKernel, AssessKernel, FilterFiles, CheckChain, LaunchKernel, NameDevice,
             VerifyKernel, DrawTestPictures, TimeChains, MeasureKernel, TimeLaunches, MeasureLaunch,
             WriteHost, WriteCase, TryCase>(runtime, server);
    server.run(parent, [&] { runtime.reset(); });
}

} // namespace clfilter
