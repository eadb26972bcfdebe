#include "cli/json.hpp"

namespace clfilter {

std::string json_line(const Json& value) {
    return value.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

} // namespace clfilter
