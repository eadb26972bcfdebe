#include "device_codec/jpeg/device_jpeg.hpp"

namespace clfilter {
namespace {

class DeviceJpeg : public DeviceCodec {
    [[nodiscard]] bool decodes(const ImageReader& reader) const override {
        const auto scan = reader.coded_pixels<JpegScan>();
        return scan && device_decodes(*scan);
    }

    Plane add_decoder(Graph& graph, const ImageReader& reader) const override {
        return add_jpeg_decoder(graph, reader.coded_pixels<JpegScan>().value());
    }

    [[nodiscard]] bool may_encode(const FileFormat& format,
                                  const WriteOptions& options) const override {
        return format.coding && format.name == "JPEG" && !options.needs_own_tables();
    }

    bool add_encoder(Graph& graph, const Plane& in, ImageWriter& writer,
                     const Metadata& metadata) const override {
        const auto coding = held_as<JpegCoding>(writer.coding(in, metadata));
        if (!coding || !device_encodes(*coding))
            return false;
        add_jpeg_encoder(graph, in, *coding,
                         [&writer](std::string_view bytes) { writer.write_coded(bytes); });
        return true;
    }

    [[nodiscard]] double host_seconds_per_sample() const override { return 1.5e-9; }
};

} // namespace

const DeviceCodec& device_jpeg_codec() {
    static const DeviceJpeg codec;
    return codec;
}

} // namespace clfilter
