#pragma once

#include "graph/values.hpp"

namespace clfilter {

/// What a chain can reach outside its graph. This base class has no files, and keeps nothing.
class Surroundings {
public:
    virtual ~Surroundings() = default;

    /// Adds a source for the picture in a file.
    virtual Plane open(Graph& graph, const std::string& path);
    /// Adds a sink for the next of the chain's further outputs.
    virtual void save(Graph& /*graph*/, const Plane& /*plane*/) {}
    /// Announces that floats times `factor` become integers, so that those which do not fit can be
    /// counted.
    virtual void watch_rounding(Graph& /*graph*/, const Plane& /*floats*/, double /*factor*/,
                                Sample /*sample*/) {}
    virtual void warn(const std::string& /*text*/) {}
    /// What a filter has measured, for a user who asks for details.
    virtual void note(const std::string& /*text*/) {}
};

} // namespace clfilter
