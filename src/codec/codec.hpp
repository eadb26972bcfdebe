#pragma once

#include "base/atomic_file.hpp"
#include "codec/input_file.hpp"
#include "image/pixel_format.hpp"
#include "image/rows.hpp"

#include <memory>

namespace clfilter {

/// A decoder. Its constructor reads the header. The call to `read` that gives the last row also
/// checks the rest of the file, so an image that was read to its end is whole.
class RowReader : public RowSource {
public:
    [[nodiscard]] const Extent& extent() const { return extent_; }

protected:
    Extent extent_;
};

/// An encoder.
class RowWriter : public RowSink {
public:
    /// Call after the last row.
    virtual void finish() = 0;
};

struct WriteOptions {
    int quality = 90; ///< For JPEG, from 1 to 100.
};

/// A file format, and the code that this build has for it. The files must outlive the coders.
struct FileFormat {
    std::string name;
    std::vector<std::string> extensions; ///< Lower case, without the dot.
    bool (*recognizes)(std::string_view head) = nullptr;
    std::unique_ptr<RowReader> (*reader)(InputFile&) = nullptr;
    /// Null if the format is only read. The extent's format is one that `stores` gave.
    std::unique_ptr<RowWriter> (*writer)(AtomicFile&, const Extent&, const WriteOptions&) = nullptr;
    /// The nearest pixel format that the writer takes.
    PixelFormat (*stores)(PixelFormat) = nullptr;
    int longest_side = clfilter::longest_side;
};

} // namespace clfilter
