#pragma once

#include "codec/codec.hpp"
#include "codec/ifd.hpp"

namespace clfilter {

/// The fields for `metadata` in a file of this `order`, but for the resolution and the samples'
/// range.
std::vector<Field> metadata_fields(const Metadata& metadata, Endian order);

/// The fields that hold a page's metadata. libtiff would write only those that it knows, and round
/// fractions, so they are added to the directory after it has written that.
class PageFields {
public:
    /// `number` counts from 0.
    PageFields(const Page& page, int number);

    /// Takes note of rows that are written, if the page has tags for the range of its samples.
    void measure(ConstRows rows);
    /// Rewrites the directory at `offset`, with whose values the file must end.
    void add_to_directory(AtomicFile& file, std::uint64_t offset, bool big_tiff);

private:
    void add(int tag, const TiffValue& value);
    void add_resolution(const Metadata& metadata);
    void add_ranges();

    Scalar number_;
    std::vector<Field> fields_;
    std::map<int, TiffValue> ranges_; ///< As they were read.
    std::vector<double> lowest_;      ///< For each sample of a pixel.
    std::vector<double> highest_;
};

} // namespace clfilter
