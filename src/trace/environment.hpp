#pragma once

#include <map>
#include <string>

namespace clfilter {

/// The variables by which a program gets the layer.
struct TraceEnvironment {
    std::map<std::string, std::string> variables;
    std::string loader_note; ///< Empty if the usual loader has layers.
};

/// `address` is the Listener's name. Files that the program needs go into `folder`.
TraceEnvironment trace_environment(const std::string& address, const std::string& folder);

} // namespace clfilter
