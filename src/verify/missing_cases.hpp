#pragma once

#include "verify/cases.hpp"

namespace clfilter {

/// A step for a case with missing samples. Its plan tells the graph of them, and its reference
/// follows the MissingRule of the filter.
class StepWithHoles : public Step {
public:
    /// It makes patches and single samples missing, in `input` and in those of `others` that the
    /// filter accepts so.
    StepWithHoles(const Step& step, Image& input, NamedImages& others, const Case& test);

    /// As `judge`, and just the expected samples must be missing.
    [[nodiscard]] std::optional<std::string>
    judge(const Case& test, const Image& input, const Image& expected, const Image& actual) const;

private:
    std::optional<Missing> missing_; ///< In the result.
};

} // namespace clfilter
