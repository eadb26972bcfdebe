#pragma once

#include <optional>
#include <string>

namespace clfilter {

struct Translation {
    std::string typed; ///< The option, with its value if it has one.
    std::string ours;
};

/// For an option of ImageMagick's, or a filter's name that is written as one. `next` is the word
/// after it.
std::optional<Translation> from_imagemagick(const std::string& option, const std::string& next);

} // namespace clfilter
