#pragma once

#include <nlohmann/json.hpp>

namespace clfilter {

using Json = nlohmann::ordered_json;

/// `value` on one line of pure ASCII, with its line end.
std::string json_line(const Json& value);

} // namespace clfilter
