#pragma once

#include "base/sizes.hpp"
#include "source/source_file.hpp"

namespace clfilter {

/// The limit on one source file, and on a program with all that it includes.
constexpr std::size_t largest_source = 16 * mebibyte;

/// Makes a source pure ASCII without changing its meaning or its line numbers.
/// What cannot be made so is an error among the result's diagnostics.
SourceFile sanitize(const std::string& path, std::string_view bytes, const std::string& encoding,
                    const Renaming& renaming);

/// The same for a source that stands alone, under a renaming that none of its own names clash with.
SourceFile sanitize(const std::string& path, std::string_view bytes,
                    const std::string& encoding = "");

} // namespace clfilter
