#pragma once

#include "graph/plane_layout.hpp"
#include "opencl/buffer.hpp"

namespace clfilter {

/// Some rows of a plane on the device.
struct Strip {
    const Buffer& buffer;
    const PlaneLayout& layout;
    RowRange rows;
};

class PassRunner;

/// An input or the output of a pass, as one task finds it.
struct Operand {
    const Buffer& buffer;
    const std::optional<PlaneLayout>& layout; ///< Nothing for an array.
    RowRange rows;
    PassRunner* maker = nullptr; ///< Set if an ExternalCall makes it.
};

/// Something that a run has shown, and that may make its picture wrong.
struct Doubt {
    enum class Kind { not_numbers, clipped, inexact };

    Kind kind = Kind::not_numbers;
    std::string text;
};

/// Does the work of an ExternalCall, for one image.
class PassRunner {
public:
    virtual ~PassRunner() = default;

    virtual void compute(const std::vector<Operand>& inputs, const Operand& output) = 0;
    /// After its last task. A kernel Error if it has written outside a buffer of its own.
    virtual std::vector<Doubt> finish() = 0;
};

} // namespace clfilter
