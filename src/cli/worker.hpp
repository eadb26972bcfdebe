#pragma once

#include <string>

namespace clfilter {

/// The whole life of a worker process. See `ParentProcess` for the arguments.
void serve_requests(const std::string& socket, const std::string& board);

} // namespace clfilter
