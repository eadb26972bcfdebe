#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// What the options take of a file.
struct TakenStack {
    Stack stack;
    /// If they choose among bands: those that are left, as `RowReader::choose_band` counts them.
    std::vector<int> bands;
    std::string order; ///< Unless it is empty, it stands for `Metadata::array_order`.
};

/// `reader` is at its first page. An Error of `file` if the options' axes or choices do not suit
/// it.
TakenStack taken_stack(const InputFile& file, const FileFormat& format, const RowReader& reader,
                       const ReadOptions& options);

} // namespace clfilter
