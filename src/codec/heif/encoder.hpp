#pragma once

#include "base/os/atomic_file.hpp"
#include "codec/heif/planes.hpp"

namespace clfilter::heif {

/// Loads libaom. An Error about `file` if that cannot be done.
void require_libaom(const AtomicFile& file);

struct Effort {
    int quantizer = 0; ///< On libaom's scale, from 0 (lossless) to 63.
    int speed = 0;     ///< From 0 to 9.
};

/// One AV1 key frame. It goes to libaom directly, since libheif 1.15 cannot write 10 bits.
Stream encode_av1(const AtomicFile& file, const Planes& planes, const Codes& codes, Effort effort);

} // namespace clfilter::heif
