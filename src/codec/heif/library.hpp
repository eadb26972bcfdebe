#pragma once

#include "base/os/shared_library.hpp"

namespace clfilter::heif {

// Linking to libheif and libaom would load several video codecs at every start, which takes longer
// than filtering a small picture.

/// In a class derived from SharedLibrary: a pointer to the function `prefix_name`, called `name`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LIBRARY_FUNCTION(prefix, name)                                                             \
    decltype(&prefix##_##name) name = find<decltype(&prefix##_##name)>(#prefix "_" #name)
// NOLINTEND(bugprone-macro-parentheses)

} // namespace clfilter::heif
