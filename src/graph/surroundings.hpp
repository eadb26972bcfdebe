#pragma once

#include "graph/values.hpp"

#include <any>

namespace clfilter {

/// The pages that a filter takes its statistics from.
enum class Over {
    automatic, ///< Those along z and t.
    page,
    stack ///< All of the same channel.
};

/// Something that the device finds out about a page, and that adds up over pages.
struct PageMeasure {
    Array array;
    std::size_t total_bytes = 0;
    /// `total` is empty at first.
    std::function<void(std::any& total, const Bytes& array)> add;
};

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
    /// The total over the pages that `Graph::over` stands for, which lasts as long as the graph.
    /// Null if that is only this page.
    virtual const std::any* pooled(Graph& /*graph*/, const PageMeasure& /*measurement*/) {
        return nullptr;
    }
    /// As `note`, for a pass to call while the graph runs.
    virtual std::function<void(const std::string&)> later_note(const Graph& /*graph*/) {
        return [](const std::string&) {};
    }
    /// The user should hear of `level` if no sample of the input reaches `stored`.
    virtual void doubt_level(double /*stored*/, const std::string& /*level*/) {}
    virtual void warn(const std::string& /*text*/) {}
    /// What a filter has measured, for a user who asks for details.
    virtual void note(const std::string& /*text*/) {}
};

} // namespace clfilter
