#pragma once

#include "verify/cases.hpp"

namespace clfilter {

/// The first sample that differs by more than `tolerance`, in words; nothing if there is none.
std::optional<std::string> mismatch(const Image& expected, const Image& actual, int tolerance);

/// What is wrong with the device's result of a case, if anything: a sample that is past the
/// filter's tolerance, or errors within it that all lean one way.
std::optional<std::string> judge(const Step& step, const Case& test, const Image& input,
                                 const Image& expected, const Image& actual);

} // namespace clfilter
