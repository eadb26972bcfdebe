#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// An axis of the array that a file's pages make.
struct ArrayAxis : Axis {
    char role = 'p'; ///< As in `Metadata::array_order`.
    int rank = 0;    ///< Among the axes of the pages, from the one that runs slowest.
};

/// Those of the file whose first page this is, in the order that its source had. The size of an
/// axis is 0 if the number of pages is not known. With `counts_files`, the files of a join get an
/// axis of their own, and do not lengthen the first.
std::vector<ArrayAxis> array_axes(const Page& page, bool counts_files = false);

/// The same in the order of the user's `letters`. An Error of `file` if they leave one out.
std::vector<ArrayAxis> array_axes(const Page& page, const std::string& letters,
                                  const AtomicFile& file);

} // namespace clfilter
