#pragma once

#include "user_kernel/check/guarded_run.hpp"
#include "user_kernel/run/bound_launch.hpp"

namespace clfilter {

/// A buffer that was asked for with `out:`, or that the kernel changed.
struct LaunchOutput {
    std::string name;
    Scalar type = Scalar::u8;
    std::vector<Number> numbers;
    std::optional<std::string> text; ///< Set if it is shown as text, without its trailing NULs.
};

struct LaunchResult {
    std::vector<LaunchOutput> outputs;
    std::vector<std::string> mismatches; ///< A sentence for each expectation that failed.
    std::vector<std::pair<std::string, NumberArray>> arrays; ///< All that the kernel may write.
};

/// The shortest text that reads back as the same value of `type`.
std::string format_number(Number value, Scalar type);

/// By argument, a sentence for each expectation of the request that `result` fails.
std::map<std::string, std::string> mismatches_of(const BoundLaunch& bound, const RunResult& result);

/// A write outside a buffer, or a result that depends on memory outside one, is a kernel Error.
RunResult run_checked(Executor& executor, const BoundLaunch& bound);

/// The same. With `is_test` the result has only its mismatches.
LaunchResult run_plain_launch(Executor& executor, const KernelSource& source,
                              const LaunchRequest& request, bool is_test = false);

} // namespace clfilter
