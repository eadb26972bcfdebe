#pragma once

#include "support/files.hpp"

namespace clfilter::test {

struct Outcome {
    int status = 0; ///< The exit code, or 128 plus the number of the signal that ended it.
    std::string out;
    std::string err;
    long peak_kib = 0; ///< The most memory that any of its processes held.
};

/// Runs a line of bash in `folder`, with the built `clfilter` first on PATH and `$IMAGES` and
/// `$KERNELS` naming those folders of the source tree.
Outcome shell(const TempFolder& folder, const std::string& line);

} // namespace clfilter::test
