#pragma once

#include "filters/recipe.hpp"
#include "frontend/option.hpp"
#include "user_kernel/infer/words.hpp"

namespace clfilter {

/// Takes the path of a file that a chain depends on, before that is read.
using PathNotice = std::function<void(const std::string&)>;

/// -f and --recipe, which together make a chain.
class ChainOptions {
public:
    Options options();

    /// It reads the recipes, whose paths `on_path` is told first. A usage Error if there is no
    /// filter.
    [[nodiscard]] std::vector<FilterText> filters(const PathNotice& on_path = {}) const;
    /// Those that give this chain again. Empty if there is none.
    [[nodiscard]] std::vector<std::string> arguments() const;

private:
    struct Part {
        std::string text;
        bool is_recipe = false;
    };

    std::vector<Part> parts_;
};

/// --set
Option common_words_option(Words& target);
/// `filters` with `words` for each kernel among them that has no value of its own for them.
std::vector<FilterText> with_common_words(std::vector<FilterText> filters, const Words& words);

/// A usage Error unless `word` names a kernel or a recipe.
void expect_kernel_or_recipe(const std::string& word);

} // namespace clfilter
