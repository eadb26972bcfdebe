#pragma once

#include "filters/filter.hpp"

namespace clfilter {

/// The built-in filters, in the order in which they are listed.
const std::vector<std::shared_ptr<const Filter>>& catalog();

struct FilterGroup {
    std::string title;
    std::vector<std::shared_ptr<const Filter>> filters;
};

/// The same filters, in the same order.
std::vector<FilterGroup> filter_groups();

/// Null if there is none of that name.
std::shared_ptr<const Filter> find_filter(std::string_view name);
/// A usage Error, with the nearest name, if there is none.
std::shared_ptr<const Filter> require_filter(std::string_view name);

} // namespace clfilter
