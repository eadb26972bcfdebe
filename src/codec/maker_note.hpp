#pragma once

#include "codec/ifd.hpp"

namespace clfilter {

/// Many makers' notes are a directory whose offsets count from the start of the file or EXIF block.
/// If `fields` has one, this corrects them in `bytes`, which hold `fields` and will lie at
/// `offset`.
void relocate_maker_note(const std::vector<Field>& fields, std::string& bytes,
                         std::uint64_t offset);

} // namespace clfilter
