#include "runtime/page_plan.hpp"

#include "codec/fit_colour.hpp"
#include "device_codec/device_codec.hpp"
#include "filters/chain.hpp"
#include "filters/passes/light.hpp"
#include "filters/passes/missing.hpp"
#include "filters/passes/remap.hpp"
#include "image/colour/colour_space.hpp"

namespace clfilter {
namespace {

/// The type in which a file that holds any numbers gets the floats of `plane`.
std::optional<Scalar> number_for(const Plane& plane, const Metadata& source) {
    const bool has_fractions = plane.meaning != Meaning::file_integers;
    return source.number && !is_real(*source.number) && has_fractions ? Scalar::f32 : source.number;
}

/// `plane` in sRGB, if the file cannot say what it is. Numbers are never changed for their looks.
Plane looking_the_same_in(const ImageWriter& writer, Graph& graph, const Plane& plane,
                          SideStreams& side) {
    if (writer.format().is_for_numbers)
        return plane;
    const auto [tagging, before_linear, is_hdr_light] = graph.colours_of(plane);
    if (!writer.loses(tagging, plane.format)) {
        if (before_linear && writer.format().numbers == FileFormat::Numbers::integers)
            side.warnings.emplace_back(
                "the result is in linear light, which looks dark wherever its "
                "profile is ignored; end the chain with srgb");
        return plane;
    }
    if (plane.meaning != Meaning::shades)
        return plane;
    const auto space = ColourSpace::of(tagging);
    if (space->kind() == ColourSpace::Kind::unusable)
        return plane;
    side.warnings.push_back(
        fmt::format("the {} output cannot hold its {}, so the pixels are converted to sRGB",
                    writer.format().name, space->is_hdr() ? "HDR" : "colour profile"));
    return add_srgb(graph, plane, tagging);
}

/// `plane`, which has missing samples, in the type that `writer` is to store. The writer's own
/// rounding would turn valid samples into missing ones.
Plane keeping_missing_in(const ImageWriter& writer, Graph& graph, const Plane& plane,
                         const Metadata& source) {
    if (const FileFormat::Numbers numbers = writer.format().numbers;
        numbers != FileFormat::Numbers::any) {
        // They are black there, and are no samples that were clipped.
        const bool is_rounded = numbers == FileFormat::Numbers::integers && plane.format.is_float();
        return is_rounded ? add_filled(graph, plane, 0) : plane;
    }
    const std::optional<int> depth = writer.options().depth;
    if (depth && depth != 1)
        return parse_step(depth == 32 ? "depth:float" : fmt::format("depth:{}", *depth))
            .plan(graph, plane);
    const Scalar type = number_for(plane, source).value_or(Scalar::f32);
    const Missing missing = plane.missing.value_or(Missing());
    if (!plane.format.is_float() || type == missing.type)
        return plane;
    // The value is a further picture's, and may not suit the input's type.
    const Plane marked = add_marked(graph, plane);
    return add_restored(graph, marked, marked,
                        fits(missing.value, type) ? Missing{missing.value, type}
                                                  : remote_missing(type));
}

Plane as_wanted_by(const ImageWriter& writer, Graph& graph, const Plane& given,
                   const Metadata& source, SideStreams& side) {
    if (given.codes || writer.format().is_memory)
        return given;
    const Plane plane = given.missing ? keeping_missing_in(writer, graph, given, source) : given;
    if (writer.purpose() == ImageWriter::Purpose::viewing)
        return looking_the_same_in(writer, graph, plane, side);
    // A user's kernel may have written more than the plane holds.
    const Unit unit = writer.purpose() == ImageWriter::Purpose::floats ? Unit::white : Unit::own;
    return looking_the_same_in(writer, graph, graph.unrounded(plane, unit), side);
}

/// Ends `plane` in an encoder on the device, if there is one for it, and else in a sink of rows.
Outlet add_output(Graph& graph, const Plane& plane, const ImageWriter& writer, Site wanted,
                  const std::function<Metadata()>& metadata) {
    const DeviceEncoder* encoder =
        wanted == Site::device ? device_encoder_for(writer.format(), writer.options()) : nullptr;
    Outlet outlet = std::make_shared<RowSink*>();
    if (encoder &&
        encoder->add_encoder(graph, plane, writer.coding(plane, metadata()),
                             [outlet](const CodedPart& part) { (*outlet)->write_coded(part); }))
        return outlet;
    graph.add_sink(plane);
    return nullptr;
}

} // namespace

Metadata metadata_for(const Graph& graph, const Plane& plane, const Metadata& source,
                      const Outputs& outputs, bool have_bands_met) {
    Metadata metadata = source;
    metadata.placement = source.placement.then(plane.placement);
    retag(metadata, graph.colours_of(plane).tagging);
    metadata.number = plane.codes ? source.number : number_for(plane, source);
    metadata.missing = plane.missing;
    metadata.codes = plane.codes;
    metadata.has_unit = plane.has_unit;
    if (have_bands_met && !plane.bands) {
        if (!outputs.replacement) // The others are left out on purpose, and the input has them.
            metadata.bands = metadata.bands_before_alpha = 0;
        TiffTags& tags = metadata.tiff;
        const std::vector<int> taken = std::exchange(tags.taken_samples, {});
        if (plane.band > 0 && (tags.verbatim || !taken.empty()))
            tags.taken_samples = {taken.empty() ? plane.band - 1 : taken.at(plane.band - 1)};
        tags.verbatim = false;
    }
    return metadata;
}

bool PagePlan::codes_on_device() const {
    return coders != Coders() ||
           std::ranges::any_of(side.sinks, [](const auto& sink) { return sink.outlet != nullptr; });
}

std::vector<Plane> sketch_chain(Graph& graph, const Plan& chain, const Plane& source,
                                const PictureFiles& pictures) {
    SideStreams side;
    std::vector<Plane> planes(1);
    const auto save = [&](Graph&, const Plane& plane, std::size_t) { planes.push_back(plane); };
    const Plane result = plan_surrounded(graph, chain, source, {nullptr, pictures, side, save});
    planes[0] = result;
    return planes;
}

void plan_page(PagePlan& plan, const Plan& chain, const JobSettings& settings,
               const ImageReader& reader, Outputs& outputs, Coders wanted) {
    Graph& graph = plan.graph;
    SideStreams& side = plan.side;
    const ImageWriter& writer = outputs.main().writer;
    Plane source;
    if (const DeviceDecoder* decoder =
            wanted.decoder == Site::device ? device_decoder_for(reader) : nullptr) {
        plan.coders.decoder = Site::device;
        using Check = DeviceDecoder::Check;
        const Check check = settings.stage.follows_content ? Check::at_once : Check::with_the_sinks;
        source =
            add_upright(graph, decoder->add_decoder(graph, reader, check), reader.orientation());
        source.placement = {}; // The reader's metadata has the turn already.
    } else {
        source = graph.add_source(reader.extent());
    }
    source.shrinking = reader.shrinking();
    describe_source(graph, source, reader, side);
    const auto write = [&](const Plane& plane, const ImageWriter& to) {
        return add_output(graph, plane, to, wanted.encoder, [&] {
            return metadata_for(graph, plane, reader.metadata(), outputs,
                                settings.stage.picks_bands);
        });
    };
    const auto save = [&](Graph& own, const Plane& given, std::size_t index) {
        if (writer.format().is_memory)
            return;
        const ImageWriter& to = outputs.saved(index).writer;
        const Plane plane = as_wanted_by(to, own, given, reader.metadata(), side);
        side.sinks.push_back({.plane = plane, .outlet = write(plane, to)});
    };
    const Plan to_the_writer = [&](Graph& own, const Plane& in) {
        return as_wanted_by(writer, own, chain(own, in), reader.metadata(), side);
    };
    plan.result =
        plan_surrounded(graph, to_the_writer, source,
                        {&reader, *settings.pictures, side, save, settings.statistics.get()});
    if (side.measured)
        return;
    plan.outlet = write(plan.result, writer);
    plan.coders.encoder = plan.outlet ? Site::device : Site::host;
}

} // namespace clfilter
