#pragma once

#include "source/program_text.hpp"

#include <string>

// An entry point for a built-in kernel, by which one launch serves several pictures.
//
// All values then lie in one buffer. The launch has a layer of groups for each picture, and each
// layer has a call in that buffer: a list of ints with the groups that it needs across and down,
// and then the kernel's own arguments. Among those a pointer is an offset.

namespace clfilter {

/// What an offset counts, in bytes. No kernel needs a value to be aligned to more.
inline constexpr std::size_t shared_unit = 128;

/// The entry point. It takes the buffer, the index of the first call among the buffer's ints, and
/// the number of ints in a call.
inline std::string shared_name(const std::string& kernel) {
    return kernel + "_shared";
}

/// Makes that entry point from the signature of `kernel`, and gives it the kernel's body. The
/// kernel itself stays with an empty one, so that the compiler still tells its signature. Every
/// line keeps its number.
void add_shared_entry_point(ProgramText& program, const std::string& kernel);

} // namespace clfilter
