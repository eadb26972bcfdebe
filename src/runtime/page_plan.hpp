#pragma once

#include "codec/image_reader.hpp"
#include "codec/image_writer.hpp"
#include "graph/graph.hpp"
#include "runtime/coders.hpp"
#include "runtime/outputs.hpp"

namespace clfilter {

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

/// The `metadata` of a source, which also says where the pixels of `plane` lie in it.
Metadata placed(Metadata metadata, const Plane& plane);

/// The type in which a file that holds any numbers gets the floats of `plane`.
std::optional<Scalar> number_for(const Plane& plane, const Metadata& source);

/// Adds the passes of `chain` for `source`, only to see what they would be.
Plane sketch_chain(Graph& graph, const Plan& chain, const Plane& source,
                   const PictureFiles& pictures);

/// All that one page goes through on the device.
struct PagePlan {
    Graph graph;
    Plane result;
    /// Where a coder is on the host, the graph has a source or a sink of rows in its place.
    Coders coders;
    SideStreams side;
};

/// Fills `plan`, which has only an empty graph. Of the coders that are `wanted` on the device, it
/// gets those that take this page. It refers to the reader's file and to the main writer. While the
/// settings' statistics lack something, the graph only measures that, and has no result.
void plan_page(PagePlan& plan, const Plan& chain, const JobSettings& settings,
               const ImageReader& reader, Outputs& outputs, Coders wanted);

} // namespace clfilter
