#pragma once

#include "runtime/chain_request.hpp"

namespace clfilter {

/// How many pixels to each side a result depends on, for pictures of `format`, or else of any.
/// Nothing unless parts that overlap by so much are sure to give what the whole picture does.
std::optional<int> reach_of(const ChainRequest& chain, const PixelRules& rules,
                            std::optional<PixelFormat> format = {});

} // namespace clfilter
