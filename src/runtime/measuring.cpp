#include "runtime/measuring.hpp"

#include "base/controls.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "codec/image_writer.hpp"
#include "codec/memory.hpp"

namespace clfilter {
namespace {

/// Three bands count as colours, as they do wherever else a picture is made of them.
Meter::Pixel pixel_of(const Page& page) {
    const PixelFormat format = page.extent.format;
    if (!format.has_alpha())
        return {page.samples(), format.sample, page.samples() == 3 ? 3 : format.colours()};
    return {page.samples(), format.sample, format.colours(),
            format.colours() + page.metadata.bands_before_alpha};
}

std::string channel_name(const Page& page, const Meter::Pixel& pixel, int sample) {
    constexpr std::array colours{"red", "green", "blue"};
    std::string name = sample == pixel.alpha     ? "alpha"
                       : sample >= pixel.colours ? fmt::format("band{}", sample + 1)
                       : pixel.colours == 1      ? "gray"
                                                 : colours.at(sample);
    const Stack* stack = page.metadata.stack.get();
    const std::optional<std::size_t> part = stack ? stack->find('c') : std::nullopt;
    if (!part || stack->parts[*part].size() == 1)
        return name;
    const int place = stack->parts[*part].file_place(stack->place_of(page.metadata.page, *part));
    return fmt::format("c{}{}", place + 1, pixel.samples > 1 ? "_" + name : "");
}

void read_into(ImageReader& reader, RowSink& sink) {
    Image row({reader.extent().width, 1, reader.extent().format});
    for (int y = 0; y < reader.extent().height; ++y) {
        reader.read(row.rows());
        sink.write(row.rows());
    }
}

} // namespace

bool Measured::add(const Measured& more) {
    if (pages == 0)
        extent = more.extent;
    if (more.extent.format.sample != extent.format.sample)
        return false;
    pages += more.pages;
    laplacian.add(more.laplacian);
    for (const Channel& channel : more.channels) {
        const auto [place, is_new] = places.emplace(channel.name, channels.size());
        if (is_new)
            channels.push_back(channel);
        else
            channels[place->second].moments.add(channel.moments);
    }
    return true;
}

void MeasuringSink::add(const Page& page) {
    const Meter::Pixel pixel = pixel_of(page);
    meter_.emplace(page.extent.width, page.extent.height, pixel, page.metadata.missing);
    page_ = {.extent =
                 page.samples() == 3 && !pixel.alpha ? page.extent.with_channels(3) : page.extent,
             .pages = 1};
    for (int sample = 0; sample < pixel.samples; ++sample)
        page_.channels.push_back({channel_name(page, pixel, sample)});
}

void MeasuringSink::write_coded(const CodedPart& part) {
    given_ = from_wire<Statistics>(part.bytes);
}

void MeasuringSink::finish() {
    const Statistics found = std::exchange(given_, {}).value_or(meter_->statistics());
    page_.laplacian = found.laplacian;
    for (std::size_t sample = 0; sample < found.channels.size(); ++sample)
        page_.channels[sample].moments = found.channels[sample];
    if (!all_.add(page_))
        throw Error(Fault::file, About{name_}, "its first page is {}, and page {} is {}",
                    all_.extent.format.name(), all_.pages + 1, page_.extent.format.name())
            .with_hint("choose one with {} N, or give all one scale with {} depth:float",
                       Control::page, Control::filter);
}

const Measured& MeasuringSink::result(Reporter& reporter) const {
    std::size_t left_out = 0;
    for (const Measured::Channel& channel : all_.channels)
        left_out += channel.moments.not_finite();
    if (left_out > 0)
        reporter.warning(fmt::format("{}: the figures leave out {} that {} NaN or infinite", name_,
                                     counted(left_out, "sample"), left_out == 1 ? "is" : "are"));
    return all_;
}

Measured measure_on_host(ImageReader& reader, const std::function<void(std::size_t)>& admit,
                         Reporter& reporter) {
    const std::string& name = reader.file().name();
    MeasuringSink sink(name, reader.format().name);
    ImageWriter writer(name, memory_format(), {.sink = &sink}, reporter, reader.pages());
    for (int page = 0; page < reader.pages(); ++page) {
        if (page > 0)
            reader.turn_to(page);
        admit(reader.memory() + writer.memory(reader.extent(), reader.metadata()));
        if (reader.metadata().bands > 0) {
            for (int band = 1; band <= reader.metadata().bands; ++band) {
                reader.choose_band(band);
                writer.bands().add(reader.extent());
                read_into(reader, writer.bands());
            }
            reader.choose_band(0);
        }
        writer.begin_page(reader.extent(), reader.metadata());
        read_into(reader, writer);
        writer.end_page();
    }
    return sink.result(reporter);
}

} // namespace clfilter
