#pragma once

#include "verify/kernel_test.hpp"

namespace clfilter {

/// Reads a suite file (docs/kernel-tests.md), and gives the cases that are `wanted`, or else all.
/// Each starts as a copy of `defaults`, and `update` goes to those with golden images or a
/// recording. Anything wrong in it is a usage Error that names the line.
std::vector<KernelTest> load_suite(const std::string& path, KernelTest defaults, bool update,
                                   const std::vector<std::string>& wanted = {});

} // namespace clfilter
