#pragma once

// `fs` is std::filesystem, with paths that convert to and from UTF-8 and join with a slash.

#ifdef _WIN32
#include "base/os/windows/filesystem.hpp"
#else
#include <filesystem>

namespace clfilter {
namespace fs = std::filesystem; // NOLINT(misc-unused-alias-decls)
} // namespace clfilter
#endif
