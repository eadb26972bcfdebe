#pragma once

#include "codec/jpeg/coding.hpp"
#include "device_codec/device_codec.hpp"
#include "graph/graph.hpp"

#include <stdexcept>

namespace clfilter {

const DeviceDecoder& device_jpeg_decoder();
/// Its bytes are those of libjpeg-turbo.
const DeviceEncoder& device_jpeg_encoder();

// Their parts.

class NeedsHostDecoder : public NeedsHost {
public:
    enum class Cause { damage, unsynchronized, out_of_range };

    explicit NeedsHostDecoder(Cause cause);
    [[nodiscard]] Cause cause() const { return cause_; }

private:
    Cause cause_;
};

/// Whether the kernels take this sampling and this size.
bool device_decodes(const JpegScan& scan);
bool device_encodes(const JpegCoding& coding);

/// The picture as it is stored. The scan's file is read when the graph runs.
Plane add_jpeg_decoder(Graph& graph, const JpegScan& scan, DeviceDecoder::Check check);
/// Gives `write` the bytes of the scan, a part at a time. `in` has the extent of `coding`.
void add_jpeg_encoder(Graph& graph, const Plane& in, const JpegCoding& coding,
                      std::function<void(std::string_view)> write);

} // namespace clfilter
