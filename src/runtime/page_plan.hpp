#pragma once

#include "codec/image_reader.hpp"
#include "codec/image_writer.hpp"
#include "graph/graph.hpp"
#include "runtime/coders.hpp"
#include "runtime/outputs.hpp"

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

/// What a writer of `outputs` is told of `plane`, but for what changes with each turn. `source` is
/// the metadata of the input.
Metadata metadata_for(const Graph& graph, const Plane& plane, const Metadata& source,
                      const Outputs& outputs, bool have_bands_met);

/// Adds the passes of `chain` for `source`, only to see what they would be. It gives the result,
/// and then the planes that are saved.
std::vector<Plane> sketch_chain(Graph& graph, const Plan& chain, const Plane& source,
                                const PictureFiles& pictures);

/// All that one page goes through on the device.
struct PagePlan {
    Graph graph;
    Plane result;
    /// Where a coder is on the host, the graph has a source or a sink of rows in its place.
    Coders coders;
    SideStreams side;
    Outlet outlet; ///< Of the result, if the device encodes it.

    /// Whether any file is coded on the device, a saved one included.
    [[nodiscard]] bool codes_on_device() const;
};

/// Fills `plan`, which has only an empty graph. Of the coders that are `wanted` on the device, it
/// gets those that take this page. It refers to the reader's file. While the
/// settings' statistics lack something, the graph only measures that, and has no result.
void plan_page(PagePlan& plan, const Plan& chain, const JobSettings& settings,
               const ImageReader& reader, Outputs& outputs, Coders wanted);

} // namespace clfilter
