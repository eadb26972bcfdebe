#pragma once

#include <string>

namespace clfilter {

/// Whether names that differ only in case are one name in `folder`, or in the nearest folder above
/// it that exists. If nothing in it shows that, a hidden file is made there for a moment.
bool folds_case(std::string folder);

} // namespace clfilter
