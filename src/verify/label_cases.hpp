#pragma once

#include "verify/harness.hpp"

namespace clfilter {

/// `run_case` for a case whose samples are class numbers. The result must be the reference's to the
/// last bit. For a filter that only moves pixels, that holds for numbers of 32 and 64 bits too.
std::optional<Failure>
run_label_case(Executor& executor, const std::shared_ptr<const Filter>& filter, const Case& test);

/// Whether a filter takes labels of this extent with these settings.
bool takes_labels(const Filter& filter, const Trial& trial, const Extent& extent);

} // namespace clfilter
