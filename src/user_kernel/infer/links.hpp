#pragma once

#include "user_kernel/infer/words.hpp"

#include <map>

namespace clfilter {

/// A word that ties an argument to a name in the chain: `@NAME`, `new(NAME)` or `new(NAME,COUNT)`.
struct Link {
    std::string name;
    bool is_new = false;
    std::string count; ///< Empty unless it makes a buffer that is no picture.
};

/// Nothing for any other word. A usage Error if it begins like one and is wrong.
std::optional<Link> link_of(const Word& word);

/// What a kernel must know of the chain that it is in.
struct ChainContext {
    /// The names that exist before it. A picture has an empty text, and a buffer its count.
    std::map<std::string, std::string> names{{"input", ""}};
    bool follows_kernel = false; ///< The filter before it is a user's kernel.
    bool precedes_kernel = false;

    /// Each with its @.
    [[nodiscard]] std::vector<std::string> written_names() const;
};

} // namespace clfilter
