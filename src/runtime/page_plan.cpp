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

Meaning meaning_of(const std::optional<Scalar>& number) {
    return !number ? Meaning::shades : is_real(*number) ? Meaning::counts : Meaning::file_integers;
}

/// The type in which a file that holds any numbers gets the floats of `plane`.
std::optional<Scalar> number_for(const Plane& plane, const Metadata& source) {
    const bool has_fractions = plane.meaning != Meaning::file_integers;
    return source.number && !is_real(*source.number) && has_fractions ? Scalar::f32 : source.number;
}

/// `plane` in sRGB, if the file cannot say what it is. Numbers are never changed for their looks.
Plane looking_the_same_in(const ImageWriter& writer, Graph& graph, const Plane& plane,
                          SideStreams& side) {
    const auto [tagging, before_linear, is_hdr_light] = graph.colours_of(plane);
    if (!writer.loses(tagging, plane.format)) {
        if (before_linear && writer.format().numbers == FileFormat::Numbers::integers)
            side.warnings.emplace_back(
                "the result is in linear light, which looks dark wherever its "
                "profile is ignored; end the chain with srgb");
        return plane;
    }
    if (writer.format().is_for_numbers || plane.meaning != Meaning::shades)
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

Plane add_source(Graph& graph, const PictureFile& picture, SideStreams& side) {
    side.sources.push_back(&picture);
    Plane plane = graph.add_source(picture.extent());
    plane.meaning = meaning_of(picture.number());
    plane.missing = picture.missing();
    plane.codes = picture.codes();
    graph.tag(plane, {picture.tagging()});
    return plane;
}

std::shared_ptr<const FurtherBands> bands_of(const ImageReader& reader, SideStreams& side) {
    const auto add = [&](Graph& graph, int band) {
        const std::shared_ptr<const PictureFile> file = band_of(reader, band);
        side.bands.push_back(file);
        return add_source(graph, *file, side);
    };
    const Metadata& metadata = reader.metadata();
    return std::make_shared<const FurtherBands>(FurtherBands{
        metadata.bands, metadata.bands_before_alpha, reader.stack().size_of('c') - 1, add});
}

/// Says what the numbers of the reader's page mean.
void describe_source(Graph& graph, Plane& source, const ImageReader& reader, SideStreams& side) {
    const Metadata& metadata = reader.metadata();
    if (reader.band().value_or(0) == 0)
        graph.tag(source, {ColourTagging::of(metadata)});
    source.meaning = meaning_of(metadata.number);
    source.missing = metadata.missing;
    source.codes = metadata.codes;
    source.has_unit = metadata.has_unit;
    source.bands = bands_of(reader, side);
}

/// Ends the planning of a graph that is only to measure its page.
struct OnlyMeasures : std::exception {};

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

/// Without an input, the graph is only a sketch.
class PageSurroundings : public Surroundings {
public:
    /// Adds what takes a plane to the saved file of that index.
    using Save = std::function<void(Graph&, const Plane&, std::size_t index)>;

    PageSurroundings(const ImageReader* input, const PictureFiles& pictures, SideStreams& side,
                     Save save, const StackStatistics* statistics = nullptr)
        : input_(input), pictures_(pictures), side_(side), save_(std::move(save)),
          statistics_(statistics) {}

    Plane plan(Graph& graph, const Plan& chain, const Plane& source) {
        graph.surround(this);
        Plane result;
        try {
            result = chain(graph, source);
        } catch (const OnlyMeasures&) {
            result = source;
        }
        graph.surround(nullptr);
        return result;
    }

    Plane open(Graph& graph, const std::string& path) override {
        return add_source(graph, pictures_.find(path, input_), side_);
    }

    void save(Graph& graph, const Plane& plane) override {
        save_(graph, plane, side_.saved().size());
    }

    void watch_rounding(Graph& graph, const Plane& floats, double factor, Sample sample) override {
        graph.add_sink(floats);
        side_.sinks.push_back({floats, SideStreams::Rounding{factor, sample}});
    }

    const std::any* pooled(Graph& graph, const PageMeasure& measurement) override {
        const auto group = group_of(graph);
        if (!group)
            return nullptr;
        if (const std::any* total = statistics_->find(measurements_++, *group))
            return total;
        const auto bytes =
            side_.measured
                .emplace(StackStatistics::Part{*group, measurement, std::make_shared<Bytes>()})
                .bytes;
        graph.add_sink(measurement.array,
                       {[bytes, size = measurement.array.bytes()](const auto& fetch) {
                           Bytes room;
                           const auto all = fetch_whole(fetch, 0, size, room);
                           bytes->assign(all.begin(), all.end());
                       }});
        throw OnlyMeasures();
    }

    std::function<void(const std::string&)> later_note(const Graph& graph) override {
        const auto group = group_of(graph);
        if (!input_ || (group && group->first != input_->page()))
            return Surroundings::later_note(graph);
        const Stack& stack = input_->stack();
        std::string place;
        if (const auto part = stack.find('c'); group && part)
            place = fmt::format(
                " for c={}",
                stack.parts[*part].file_place(stack.place_of(input_->page(), *part)) + 1);
        place += group               ? " over the stack"
                 : stack.pages() > 1 ? fmt::format(" on page {}", input_->page() + 1)
                                     : "";
        if (const std::optional<int> band = input_->band(); band > 0)
            place += fmt::format(" in further band {}", *band);
        return [notes = side_.notes, place](const std::string& text) {
            if (std::ranges::count(*notes, text + place) == 0)
                notes->push_back(text + place);
        };
    }

    void doubt_level(double stored, const std::string& level) override {
        side_.doubted_levels.emplace_back(stored, level);
    }
    void warn(const std::string& text) override { side_.warnings.push_back(text); }
    void note(const std::string& text) override { side_.notes->push_back(text); }

private:
    [[nodiscard]] std::optional<StackStatistics::Group> group_of(const Graph& graph) const {
        return statistics_ ? statistics_->group_of(*input_, graph.over()) : std::nullopt;
    }

    const ImageReader* input_;
    const PictureFiles& pictures_;
    SideStreams& side_;
    Save save_;
    const StackStatistics* statistics_;
    std::size_t measurements_ = 0;
};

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

std::vector<Plane> SideStreams::saved() const {
    std::vector<Plane> planes;
    for (const Sink& sink : sinks)
        if (!sink.rounding)
            planes.push_back(sink.plane);
    return planes;
}

std::vector<Plane> sketch_chain(Graph& graph, const Plan& chain, const Plane& source,
                                const PictureFiles& pictures) {
    SideStreams side;
    std::vector<Plane> planes(1);
    const auto save = [&](Graph&, const Plane& plane, std::size_t) { planes.push_back(plane); };
    const Plane result = PageSurroundings(nullptr, pictures, side, save).plan(graph, chain, source);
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
        PageSurroundings(&reader, *settings.pictures, side, save, settings.statistics.get())
            .plan(graph, to_the_writer, source);
    if (side.measured)
        return;
    plan.outlet = write(plan.result, writer);
    plan.coders.encoder = plan.outlet ? Site::device : Site::host;
}

} // namespace clfilter
