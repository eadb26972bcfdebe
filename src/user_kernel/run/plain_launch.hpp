#pragma once

#include "codec/npy/array.hpp"
#include "image/measure/tolerance.hpp"
#include "user_kernel/run/built_kernel.hpp"

namespace clfilter {

/// One launch of any kernel, over values that the user spells out.
struct LaunchRequest {
    std::vector<std::size_t> global;
    std::vector<std::size_t> local; ///< Empty if any will do.
    /// Numbers, `text:STRING`, `file:PATH` or `out:COUNT[:text]`, by argument.
    Words values;
    Words expected; ///< Numbers, `text:STRING` or `file:PATH`.
    Words saved;    ///< The path of an `.npy` for each buffer that is to be written to one.
    Tolerance tolerance;
    /// By argument, in place of its value, which may be any.
    std::map<std::string, NumberArray> arrays;
    bool gives_arrays = false; ///< In place of `LaunchResult::outputs`.

    /// A usage Error unless the sizes make an NDRange.
    void require_valid_range() const;
};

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

/// A write outside a buffer, or a result that depends on memory outside one, is a kernel Error.
LaunchResult run_plain_launch(Executor& executor, const KernelSource& source,
                              const LaunchRequest& request);

} // namespace clfilter
