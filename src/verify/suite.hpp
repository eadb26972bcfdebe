#pragma once

#include "verify/kernel_test.hpp"

namespace clfilter {

/// Reads a suite file (docs/kernel-tests.md). Each case starts as a copy of `defaults`, and
/// `update` goes to those with golden images. Anything wrong in it is a usage Error that names the
/// line.
std::vector<KernelTest> load_suite(const std::string& path, const KernelTest& defaults,
                                   bool update);

} // namespace clfilter
