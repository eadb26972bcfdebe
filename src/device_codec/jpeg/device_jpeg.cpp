#include "device_codec/jpeg/device_jpeg.hpp"

namespace clfilter {
namespace {

constexpr double libjpeg_seconds_per_byte = 1.5e-9;

class JpegDecoder : public DeviceDecoder {
    [[nodiscard]] bool decodes(const ImageReader& reader) const override {
        const auto scan = reader.coded_pixels<JpegScan>();
        return scan && device_decodes(*scan);
    }

    Plane add_decoder(Graph& graph, const ImageReader& reader, Check check) const override {
        return add_jpeg_decoder(graph, reader.coded_pixels<JpegScan>().value(), check);
    }

    [[nodiscard]] double host_seconds_per_byte() const override { return libjpeg_seconds_per_byte; }
};

class JpegEncoder : public DeviceEncoder {
    [[nodiscard]] bool may_encode(const FileFormat& format,
                                  const WriteOptions& options) const override {
        return format.device_coding == FileFormat::DeviceCoding::jpeg &&
               !options.needs_own_tables();
    }

    bool add_encoder(Graph& graph, const Plane& in, const std::any& wanted,
                     Write write) const override {
        const auto coding = held_as<JpegCoding>(wanted);
        if (!coding || !device_encodes(*coding))
            return false;
        add_jpeg_encoder(graph, in, *coding,
                         [write = std::move(write)](std::string_view bytes) { write({bytes}); });
        return true;
    }

    [[nodiscard]] double host_seconds_per_byte() const override { return libjpeg_seconds_per_byte; }
};

} // namespace

const DeviceDecoder& device_jpeg_decoder() {
    static const JpegDecoder decoder;
    return decoder;
}

const DeviceEncoder& device_jpeg_encoder() {
    static const JpegEncoder encoder;
    return encoder;
}

} // namespace clfilter
