#pragma once

#include "codec/image_reader.hpp"
#include "codec/image_writer.hpp"
#include "graph/graph.hpp"
#include "runtime/coders.hpp"
#include "runtime/outputs.hpp"
#include "runtime/side_streams.hpp"

namespace clfilter {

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
