#pragma once

#include <string>

namespace clfilter {

/// A typed method for each filter, for the class in templates/_filters.py.
std::string python_methods();

} // namespace clfilter
