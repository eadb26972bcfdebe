#pragma once

#include "opencl/queue.hpp"

namespace clfilter {

/// The ids that a user's kernel expects.
struct Ids {
    /// A group size is honoured. If it does not divide the range, `may_split` must hold.
    NdRange range;
    /// The kernel cannot tell one launch from several: it asks for nothing but its global ids.
    bool may_split = false;
    bool driver_groups = false; ///< One launch with a null local size.
    bool backward = false;      ///< The launches in reverse order, which only a race can notice.
    bool in_halves = false;     ///< The same for the two halves of the range.
};

/// Launches that cover each of `ids` once and no other, in groups that suit the device. An empty
/// range gives none.
std::vector<NdRange> split_launch(const Ids& ids, bool gpu, std::size_t largest_group);

} // namespace clfilter
