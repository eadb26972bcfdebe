#pragma once

#include "filters/passes/lines.hpp"

// Passes that find the range of a picture's values, for the passes that follow.

namespace clfilter {

/// Of the finite, valid samples of a colour, in stored values. All are 0 if there is none.
struct Range {
    double low = 0;
    double high = 0;
    double mean = 0; ///< Only where the range is the whole one.
};

/// From the number of samples, the ranks of `low` and `high` among them, counted from 0. One that
/// is not whole lies between two samples.
using Ranks = std::function<std::array<double, 2>(double count)>;

enum class Colours { apart, together };

/// A Range for each of three colours. Without `ranks` it is from the least to the greatest.
Array add_ranges(Graph& graph, const Plane& given, Colours colours, const Ranks& ranks = {});
/// The Range of a colour, in the bytes of such an array.
Range range_at(const Bytes& ranges, int colour);

/// `count` floats that the host works out from the first colour's range.
Array add_floats_from(Graph& graph, const Array& ranges, std::size_t count,
                      const std::function<std::vector<float>(const Range&)>& floats);
/// What `add_lines` takes, from each colour's range.
Array add_lines_from(Graph& graph, const Array& ranges,
                     const std::function<Line(const Range&)>& line);

/// The line that spreads a range over the bins from `first` to 65535.
Line bin_line(const Range& range, int first);
/// Sorts a grey plane of floats into such bins, as a plane of 16 bits. Floats that are not finite
/// go into bin 0.
Plane add_bins(Graph& graph, const Plane& grey, const Array& ranges, int first);

} // namespace clfilter
