#pragma once

#include <memory>
#include <string>

namespace clfilter {

/// A user's kernel `(in, out, width, height)` over a whole image with packed rows. Its output
/// starts as a copy of its input, so what it does not write survives.
struct UserCall {
    std::shared_ptr<const std::string> text; ///< Sanitized.
    std::string name;
};

} // namespace clfilter
