#pragma once

#include "source/program_text.hpp"

namespace clfilter {

/// The files of kernels/, embedded at build time.
const SourceTree& builtin_kernels();

} // namespace clfilter
