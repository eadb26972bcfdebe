#pragma once

#include "verify/cases.hpp"

namespace clfilter {

struct Pictures {
    Image input;
    Image expected;
    Image actual;
};

struct Failure {
    Case failed;
    std::string cause;                        ///< The first bad pixel, or what else went wrong.
    std::shared_ptr<const Pictures> pictures; ///< Null if there was no result.
    std::string conditions; ///< Stands for `failed.describe()` in a report, unless it is empty.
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
