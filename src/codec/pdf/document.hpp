#pragma once

#include "base/os/atomic_file.hpp"

#include <vector>

namespace clfilter::pdf {

/// The objects of a PDF, written in any order as they come, and at the end the table of their
/// places.
class Document {
public:
    using Object = std::size_t;

    explicit Document(AtomicFile& file);

    /// A number for an object that is still to be written.
    Object reserve();
    void put(Object object, std::string_view value);

    /// What is written until `end_stream` is its data. `entries` are those of its dictionary.
    void begin_stream(Object object, std::string_view entries);
    void write(std::string_view bytes) { file_.write(bytes); }
    void end_stream();
    Object put_stream(std::string_view entries, std::string_view data);

    void close(Object catalog);

private:
    void begin(Object object);

    AtomicFile& file_;
    std::vector<std::uint64_t> offsets_{0}; ///< By object, of which the first is never used.
    Object length_ = 0;                     ///< Of the stream that is open.
    std::uint64_t stream_start_ = 0;
};

} // namespace clfilter::pdf
