#pragma once

#include "codec/jpeg/coding.hpp"
#include "graph/graph.hpp"

#include <stdexcept>

// JPEG as passes, so that only coded bytes go to the device and come back. The pixels and the bytes
// are exactly those of libjpeg-turbo, which stays in charge of every header.

namespace clfilter {

/// Thrown while a graph runs, before anything has left it: libjpeg must decode this file.
class NeedsHostDecoder : public std::runtime_error {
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
Plane add_jpeg_decoder(Graph& graph, const JpegScan& scan);
/// Gives `write` the bytes of the scan, a part at a time. `in` has the extent of `coding`.
void add_jpeg_encoder(Graph& graph, const Plane& in, const JpegCoding& coding,
                      std::function<void(std::string_view)> write);

} // namespace clfilter
