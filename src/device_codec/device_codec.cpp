#include "device_codec/device_codec.hpp"

#include "device_codec/deflate/device_deflate.hpp"
#include "device_codec/jpeg/device_jpeg.hpp"
#include "device_codec/meter/device_meter.hpp"

namespace clfilter {

const DeviceDecoder* device_decoder_for(const ImageReader& reader) {
    return device_jpeg_decoder().decodes(reader) ? &device_jpeg_decoder() : nullptr;
}

const DeviceEncoder* device_encoder_for(const FileFormat& format, const WriteOptions& options) {
    for (const DeviceEncoder* encoder :
         {&device_jpeg_encoder(), &device_deflate_encoder(), &device_meter()})
        if (encoder->may_encode(format, options))
            return encoder;
    return nullptr;
}

} // namespace clfilter
