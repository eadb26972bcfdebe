#pragma once

#include "filters/filter.hpp"

namespace clfilter {

/// The plan of `action` for a picture of any type and meaning, by what its filter declares. It has
/// been bound to `values`.
Plan plan_as_declared(const std::shared_ptr<const Filter>& filter, const Values& values,
                      const Action& action);

} // namespace clfilter
