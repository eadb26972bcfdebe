#pragma once

#include "trace/recorded_case.hpp"

namespace clfilter {

/// What `load_suite` reads.
std::string suite_text(const std::vector<RecordedCase>& cases);

} // namespace clfilter
