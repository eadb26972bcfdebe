#pragma once

#include "codec/image_reader.hpp"
#include "graph/graph.hpp"
#include "runtime/picture_files.hpp"
#include "runtime/stack_statistics.hpp"

namespace clfilter {

/// Where an encoder on the device will write. That is settled only when its graph runs.
using Outlet = std::shared_ptr<RowSink*>;

/// What a chain has asked for beside its input and its result, in the order of the graph's nodes.
struct SideStreams {
    /// Floats times `factor` become integers.
    struct Rounding {
        double factor = 1;
        Sample sample = Sample::u8;
    };
    struct Sink {
        Plane plane;
        std::optional<Rounding> rounding; ///< Without it, the plane is saved.
        Outlet outlet; ///< Set if the device encodes it. The graph then has no sink of rows for it.
    };

    std::vector<const PictureFile*> sources;
    std::vector<std::shared_ptr<const PictureFile>> bands; ///< Those sources that are the input's.
    std::vector<Sink> sinks;
    std::vector<std::string> warnings;
    /// Passes add to them as they run.
    std::shared_ptr<std::vector<std::string>> notes = std::make_shared<std::vector<std::string>>();
    std::vector<std::pair<double, std::string>> doubted_levels;
    /// Set if the graph is only to measure its page, for the statistics of its stack.
    std::optional<StackStatistics::Part> measured;

    [[nodiscard]] std::vector<Plane> saved() const;
};

/// What answers a chain's requests to its surroundings.
struct PageContext {
    /// Adds what takes a plane to the saved file of that index.
    using Save = std::function<void(Graph&, const Plane&, std::size_t index)>;

    const ImageReader* input; ///< Null if the graph is only a sketch.
    const PictureFiles& pictures;
    SideStreams& side;
    Save save;
    const StackStatistics* statistics = nullptr;
};

/// Says what the numbers of the reader's page mean.
void describe_source(Graph& graph, Plane& source, const ImageReader& reader, SideStreams& side);

/// Adds the passes of `chain`. If they turn out only to measure the page, it gives `source`.
Plane plan_surrounded(Graph& graph, const Plan& chain, const Plane& source,
                      const PageContext& page);

} // namespace clfilter
