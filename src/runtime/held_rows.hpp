#pragma once

#include "base/os/atomic_file.hpp"
#include "base/spool.hpp"
#include "image/image.hpp"

namespace clfilter {

/// The rows of a result that is ready before its turn to be written.
class HeldRows : public RowSink {
public:
    /// Past `most_held` bytes they go to a temporary file. Failures are those of `output`.
    HeldRows(const AtomicFile& output, const Extent& extent, std::size_t most_held)
        : output_(output), extent_(extent), spool_(most_held) {}

    void write(ConstRows rows) override;
    void pour_into(RowSink& sink) const;

private:
    const AtomicFile& output_;
    Extent extent_;
    Spool spool_;
};

} // namespace clfilter
