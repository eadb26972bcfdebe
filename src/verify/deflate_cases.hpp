#pragma once

#include "verify/harness.hpp"

// The device's deflate coder. libpng, libtiff and zlib must give back the pixels, and the file must
// be about as small as the host's.

namespace clfilter {

inline constexpr std::string_view deflate_subject = "deflate";

struct DeflateCase : Case {
    /// What is made of the case's content.
    enum class Pattern {
        plain,
        few_levels, ///< So that noise has short matches everywhere.
        repeats,    ///< Stretches come again, from anywhere in deflate's window and beyond it.
        lopsided,   ///< Bytes whose counts would give codes of more than 15 bits.
    };

    Pattern pattern = Pattern::plain;
    bool is_png = false;
};

/// None if this build has no such writers.
std::vector<DeflateCase> make_deflate_cases(const Sweep& sweep);
Verdict verify_deflate(Executor& executor, std::span<const DeflateCase> cases);

} // namespace clfilter
