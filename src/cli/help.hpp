#pragma once

#include "cli/command.hpp"

// Text for people to read, wrapped between words: to the terminal's width, or to 80 columns.

namespace clfilter {

/// `label`, and `text` from `column` on. Under a label that is too long, it begins on a new line.
std::string help_row(std::string_view label, std::size_t column, std::string_view text);

std::string command_help(const Synopsis& synopsis, const Options& options);

} // namespace clfilter
