#include "device_codec/device_codec.hpp"

#include "device_codec/jpeg/device_jpeg.hpp"

namespace clfilter {
namespace {

const DeviceCodec* first_that(const auto& takes) {
    for (const DeviceCodec* codec : {&device_jpeg_codec()})
        if (takes(*codec))
            return codec;
    return nullptr;
}

} // namespace

const DeviceCodec* device_decoder_for(const ImageReader& reader) {
    return first_that([&](const DeviceCodec& codec) { return codec.decodes(reader); });
}

const DeviceCodec* device_encoder_for(const FileFormat& format, const WriteOptions& options) {
    return first_that([&](const DeviceCodec& codec) { return codec.may_encode(format, options); });
}

} // namespace clfilter
