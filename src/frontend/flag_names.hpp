#pragma once

#include "base/controls.hpp"

namespace clfilter {

/// For `name_controls_by`.
const char* flag_name(Control control);

} // namespace clfilter
