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
    std::string cause;                ///< The first bad pixel, or what else went wrong.
    std::optional<Pictures> pictures; ///< Nothing if there was no result.
    std::string conditions; ///< Stands for `failed.describe()` in a report, unless it is empty.

    /// The pictures are large, and stay in the process that made them.
    static auto fields(auto& self) { return std::tie(self.failed, self.cause, self.conditions); }
};

struct Verdict {
    /// Only this many failures keep their pictures.
    static constexpr std::size_t failures_shown = 3;

    std::string filter;
    int cases = 0;
    std::vector<Failure> failures;

    void add(Failure failure);
};

/// Runs one case on the device, inside poisoned guard bands, and through the filter's reference.
std::optional<Failure> run_case(Executor& executor, const std::shared_ptr<const Filter>& filter,
                                const Case& given);

/// Runs cases in shared launches, where each must give the very pixels that it gives alone.
std::vector<Failure> run_together(Executor& executor, const std::shared_ptr<const Filter>& filter,
                                  std::span<const Case> cases);

/// A full sweep also runs together those of its cases that could be a folder of JPEGs.
Verdict verify_filter(Executor& executor, const std::shared_ptr<const Filter>& filter,
                      const Sweep& sweep);

} // namespace clfilter
