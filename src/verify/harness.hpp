#pragma once

#include "verify/cases.hpp"

namespace clfilter {

struct Failure {
    Case failed;
    std::string cause; ///< The first bad pixel, or what else went wrong.
};

struct Verdict {
    std::string filter;
    int cases = 0;
    std::vector<Failure> failures;
};

/// Runs one case on the device, inside poisoned guard bands, and through the filter's reference.
std::optional<Failure> run_case(Executor& executor, const std::shared_ptr<const Filter>& filter,
                                const Case& test);

Verdict verify_filter(Executor& executor, const std::shared_ptr<const Filter>& filter,
                      const Sweep& sweep);

} // namespace clfilter
