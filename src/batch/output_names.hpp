#pragma once

#include "filters/filter.hpp"

#include <string>
#include <vector>

namespace clfilter {

/// "a/b-large.jpg" for "a/b.jpg", and "b-large.ome.tif" for "b.ome.tif"
std::string saved_name(const std::string& output, const Saving& saving);
/// "a/b-0007.jpg" for "a/b.jpg". `page` counts from 1. After 9999 come a10000 and later b100000.
std::string page_name(const std::string& output, int page);
/// For each part of its name that may be a page's number, `path` with the first page's there.
std::vector<std::string> as_first_page(const std::string& path);
/// `output`, and then the name for each of `savings`.
std::vector<std::string> names_for(const std::string& output, const std::vector<Saving>& savings);
/// Whether all of these are there as files. An empty one, as a power cut leaves, is not.
bool all_exist(const std::vector<std::string>& names);

} // namespace clfilter
