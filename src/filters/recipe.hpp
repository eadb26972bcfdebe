#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clfilter {

/// A filter as the user wrote it.
struct FilterText {
    std::string text;
    std::string folder; ///< Where its relative paths start.
    std::string place;  ///< "FILE:LINE" if it stands in a recipe, or else empty.
};

/// The filters of a recipe file, of which there is at least one. Failures are usage Errors.
std::vector<FilterText> load_recipe(const std::string& path);
/// The filters of the recipe that `named` is the path of, or else that one filter or kernel.
std::vector<FilterText> filters_in(const FilterText& named);
/// Those of each part in turn.
std::vector<FilterText> filters_in_all(const std::vector<FilterText>& parts);
/// Whether it names a file that is no kernel, and no built-in filter.
bool is_recipe(const FilterText& named);
/// `load_recipe` for the text of the file at `path`.
std::vector<FilterText> parse_recipe(const std::string& path, std::string_view text);

} // namespace clfilter
