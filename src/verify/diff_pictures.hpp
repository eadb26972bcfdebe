#pragma once

#include "verify/harness.hpp"

namespace clfilter {

/// Writes NAME-input.png, NAME-expected.png, NAME-actual.png and, if those two can be compared,
/// NAME-diff.png into `folder`, which is created. Any text may be the `name`.
void write_diff_pictures(const std::string& folder, const std::string& name,
                         const Pictures& pictures);

} // namespace clfilter
