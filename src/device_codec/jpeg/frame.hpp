#pragma once

#include "codec/jpeg/coding.hpp"
#include "graph/graph.hpp"

// What the decoder's passes and the encoder's share.

namespace clfilter::device_jpeg {

#include "jpeg/layout.h"

/// The pixels that one chroma sample covers.
struct Subsampling {
    int across = 1;
    int down = 1;
};

/// Nothing for a sampling or a size that the kernels do not take.
std::optional<Subsampling> subsampling_of(const JpegCoding& coding);
/// See `JpegScan::shrinking`.
Frame frame_of(const JpegCoding& coding, int shrinking = 1);
/// The array that holds every component's samples.
ArrayExtent samples_extent(const Frame& frame);

/// A call of `name` whose items take `blocks` between them (FOR_EACH_COLUMN).
KernelCall per_block_call(const Graph& graph, const char* name, int blocks);
/// For each of `count` values of `lanes` numbers, the sum of those before it, and then the sum of
/// all.
Array add_running_sums(Graph& graph, const Array& values, int count, int lanes);

} // namespace clfilter::device_jpeg
