#pragma once

#include "source/program_text.hpp"

namespace clfilter {

/// Whether a flag for the compiler is sure to make it open no file, and to give it no text.
bool is_harmless_flag(std::string_view flag);

struct BuildOptions {
    SourceOptions source;            ///< Its folders are absolute, and the last is the current one.
    std::vector<std::string> others; ///< Those that only some drivers take.
};

/// What a program gives to clBuildProgram, of any length. A quote that is not closed ends with it.
BuildOptions parse_build_options(std::string_view text);

} // namespace clfilter
