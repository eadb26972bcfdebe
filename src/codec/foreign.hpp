#pragma once

#include "codec/input_file.hpp"

#include <optional>

// Formats that are known only so that a message can name them.

namespace clfilter {

/// The name of the unsupported format that a file with this `head` has, if it is one.
std::optional<std::string_view> foreign_format(std::string_view head);
/// The name of the unsupported image format that has `extension`, if there is one.
std::optional<std::string> foreign_format_with(std::string_view extension);
[[noreturn]] void refuse_format(const InputFile& file, std::string_view name);

} // namespace clfilter
