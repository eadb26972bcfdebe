#pragma once

#include "runtime/chain_request.hpp"
#include "user_kernel/run/plain_launch.hpp"
#include "verify/harness.hpp"
#include "verify/reference_command.hpp"

namespace clfilter {

constexpr int widest_ignored_border = 1000;

/// One picture, and the result that the kernel gave for it before.
struct Golden {
    std::string input;
    std::string expected;
    bool update = false; ///< Rewrite `expected`, if it differs, instead of failing.
};

/// A test of a user's kernel, or of a chain.
struct KernelTest {
    std::string name;
    /// Each may also be a recipe (`filters_in`).
    std::vector<FilterText> subject;
    SourceOptions source;
    /// A built-in filter, the user's program, a stored picture, the numbers of one launch, or
    /// another kernel or a recipe.
    std::variant<SendableStep, ReferenceCommand, Golden, LaunchRequest, FilterText> reference;
    Tolerance tolerance;             ///< By default a built-in filter's own.
    std::vector<std::string> inputs; ///< The user's own pictures, for cases after the usual ones.
    int ignored_border = 0;
    Sweep sweep;
    bool deep = false; ///< It must also pass a deep check.
};

/// The verdict on a test that failed as a whole.
Verdict single_failure(const std::string& name, const std::string& conditions,
                       const std::string& cause);

/// A built-in filter, or else a kernel or a recipe, as the reference.
void set_reference(KernelTest& test, const FilterText& against);

/// `other` is the chain of a reference that is one. A kernel that cannot be built or bound, and a
/// reference that cannot be had, are Errors.
Verdict run_kernel_test(Executor& executor, const ChainRequest& subject, const ChainRequest* other,
                        const KernelTest& test);

/// The pictures of its cases, for a caller that has a reference of its own. What no picture shows,
/// a wrong bounds guard, is a kernel Error.
std::vector<Image> test_pictures(Executor& executor, const ChainRequest& subject,
                                 const KernelTest& test);

} // namespace clfilter
