#pragma once

#include "frontend/option.hpp"

#include <optional>

namespace clfilter {

/// Gives each of `words` that is an option its value, and `take` the others, in their order. A
/// usage Error for a wrong one. `words` ends in null.
void take_words(const char* const* words, const Options& options,
                const std::function<void(const std::string&)>& take);

/// The same, where the others are filters, which go to the first of `options`.
inline void take_chain(const char* const* words, const Options& options) {
    take_words(words, options, options.front().take);
}

/// For the random filters: the index of the first input.
inline Option index_option(std::optional<std::uint64_t>& target) {
    return integer_option<std::int64_t>("--index", "", 0, INT64_MAX, target);
}

} // namespace clfilter
