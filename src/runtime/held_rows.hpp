#pragma once

#include "base/os/atomic_file.hpp"
#include "base/spool.hpp"
#include "image/image.hpp"

namespace clfilter {

/// The rows or the coded parts of a result that is ready before its turn to be written.
class HeldRows : public RowSink {
public:
    /// Past `most_held` bytes they go to a temporary file. Failures are those of `output`.
    HeldRows(const AtomicFile& output, const Extent& extent, std::size_t most_held)
        : output_(output), extent_(extent), spool_(most_held) {}

    void write(ConstRows rows) override;
    void write_coded(const CodedPart& part) override;
    void pour_into(RowSink& sink) const;

private:
    void append(std::string_view bytes);
    /// They are good until the next call.
    std::string_view bytes_at(std::uint64_t offset, std::size_t size, std::string& room) const;

    const AtomicFile& output_;
    Extent extent_;
    Spool spool_;
    std::vector<std::pair<std::size_t, CodedPart>> parts_; ///< With their sizes for their bytes.
};

} // namespace clfilter
