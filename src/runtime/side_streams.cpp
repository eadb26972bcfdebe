#include "runtime/side_streams.hpp"

namespace clfilter {
namespace {

Meaning meaning_of(const std::optional<Scalar>& number) {
    return !number ? Meaning::shades : is_real(*number) ? Meaning::counts : Meaning::file_integers;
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
    return std::make_shared<const FurtherBands>(
        FurtherBands{metadata.bands, metadata.bands_before_alpha, reader.stack().size_of('c') - 1,
                     add, !reader.options().axes.empty()});
}

/// Ends the planning of a graph that is only to measure its page.
struct OnlyMeasures : std::exception {};

class PageSurroundings : public Surroundings {
public:
    explicit PageSurroundings(const PageContext& page)
        : input_(page.input), pictures_(page.pictures), side_(page.side), save_(page.save),
          statistics_(page.statistics) {}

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
    PageContext::Save save_;
    const StackStatistics* statistics_;
    std::size_t measurements_ = 0;
};

} // namespace

std::vector<Plane> SideStreams::saved() const {
    std::vector<Plane> planes;
    for (const Sink& sink : sinks)
        if (!sink.rounding)
            planes.push_back(sink.plane);
    return planes;
}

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

Plane plan_surrounded(Graph& graph, const Plan& chain, const Plane& source,
                      const PageContext& page) {
    PageSurroundings surroundings(page);
    graph.surround(&surroundings);
    Plane result;
    try {
        result = chain(graph, source);
    } catch (const OnlyMeasures&) {
        result = source;
    }
    graph.surround(nullptr);
    return result;
}

} // namespace clfilter
