#pragma once

#include "codec/image_reader.hpp"
#include "codec/image_writer.hpp"
#include "graph/graph.hpp"

namespace clfilter {

/// Thrown while a graph runs, before anything has left it: the host must decode this file. Its text
/// says why, and follows "as".
class NeedsHost : public std::runtime_error {
    using runtime_error::runtime_error;
};

/// A file format as passes, so that only coded bytes go to the device and come back. The pixels and
/// the bytes are exactly those of the host's coders, which stay in charge of every header.
class DeviceCodec {
public:
    virtual ~DeviceCodec() = default;

    /// Whether it takes the reader's page, as far as the header tells.
    [[nodiscard]] virtual bool decodes(const ImageReader& reader) const = 0;
    /// The picture as it is stored. The file is read when the graph runs.
    virtual Plane add_decoder(Graph& graph, const ImageReader& reader) const = 0;

    /// Whether it takes some pictures for such an output.
    [[nodiscard]] virtual bool may_encode(const FileFormat& format,
                                          const WriteOptions& options) const = 0;
    /// False, with nothing added, if it does not take this one.
    virtual bool add_encoder(Graph& graph, const Plane& in, ImageWriter& writer,
                             const Metadata& metadata) const = 0;

    /// What one core of the host takes to decode or to encode a sample of a photograph.
    [[nodiscard]] virtual double host_seconds_per_sample() const = 0;
};

/// Null if there is none.
const DeviceCodec* device_decoder_for(const ImageReader& reader);
const DeviceCodec* device_encoder_for(const FileFormat& format, const WriteOptions& options);

} // namespace clfilter
