#pragma once

#include "codec/image_reader.hpp"
#include "graph/graph.hpp"

// File formats as passes, so that only coded bytes go to the device and come back. The pixels are
// exactly those of the host's coders, which stay in charge of every header.

namespace clfilter {

/// Thrown while a graph runs, before anything has left it: the host must decode this file. Its text
/// says why, and follows "as".
class NeedsHost : public std::runtime_error {
    using runtime_error::runtime_error;
};

class DeviceCoder {
public:
    virtual ~DeviceCoder() = default;

    /// What one core of the host takes to do its work for a byte of a photograph's pixels.
    [[nodiscard]] virtual double host_seconds_per_byte() const = 0;
    /// About how many cores of the host a lone page keeps at work.
    [[nodiscard]] virtual int host_cores_per_page() const { return 2; }
};

class DeviceDecoder : public DeviceCoder {
public:
    /// When NeedsHost is thrown.
    enum class Check {
        with_the_sinks,
        at_once, ///< For a plan that goes on to wait for results. The picture then stays whole.
    };

    /// Whether it takes the reader's page, as far as the header tells.
    [[nodiscard]] virtual bool decodes(const ImageReader& reader) const = 0;
    /// The picture as it is stored. The file is read when the graph runs.
    virtual Plane add_decoder(Graph& graph, const ImageReader& reader, Check check) const = 0;
};

class DeviceEncoder : public DeviceCoder {
public:
    using Write = std::function<void(const CodedPart&)>;

    /// Whether it takes some pictures for such an output.
    [[nodiscard]] virtual bool may_encode(const FileFormat& format,
                                          const WriteOptions& options) const = 0;
    /// `coding` is the writer's, and may be empty. False, with nothing added, if it does not take
    /// this picture.
    virtual bool add_encoder(Graph& graph, const Plane& in, const std::any& coding,
                             Write write) const = 0;
};

/// Null if there is none.
const DeviceDecoder* device_decoder_for(const ImageReader& reader);
const DeviceEncoder* device_encoder_for(const FileFormat& format, const WriteOptions& options);

} // namespace clfilter
