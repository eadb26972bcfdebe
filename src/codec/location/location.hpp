#pragma once

#include "image/metadata.hpp"

namespace clfilter {

/// Keeps only the parts and fields that are known to hold no place, and the free text in which it
/// finds none. What has to go although it may describe the samples is added to the `losses`.
void remove_location(Metadata& metadata);

} // namespace clfilter
