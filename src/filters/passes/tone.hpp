#pragma once

#include "filters/passes/measure.hpp"

// Passes that change values by tables, and the histograms that such tables come from.

namespace clfilter {

/// Warns if `filter`, which changes colours, is given three bands that the user calls none.
void doubt_bands(Graph& graph, const Plane& in, std::string_view filter);

/// `in` as grey. Alpha stays unless `keep_alpha` is false. It is missing where any colour is.
Plane add_gray(Graph& graph, const Plane& in, bool keep_alpha = true);
/// Three rows of red, green, blue and an offset in levels. Grey becomes colour.
Plane add_colour_matrix(Graph& graph, const Plane& in, const std::array<double, 12>& matrix);
/// Lets `plan` change the luma of `in`, which it gets as a plane of one channel of integers.
/// Floats are sorted into 16-bit bins over their range for that. What comes back then spans from 0
/// to 1, or further where they did.
Plane add_on_luma(Graph& graph, const Plane& in, const Plan& plan);

/// What a stored value becomes, before it is rounded and saturated.
using Curve = std::function<double(int value)>;

/// Maps the colours through a curve for each, or through one for all.
Plane add_curves(Graph& graph, const Plane& in, const std::vector<Curve>& curves);
/// The same for a curve from levels to levels.
Plane add_level_curve(Graph& graph, const Plane& in, const std::function<double(double)>& curve);

/// Pixels from `left` and `top` up to, but without, `right` and `bottom`. Where that leaves the
/// image, the image is mirrored.
struct Region {
    int left;
    int top;
    int right;
    int bottom;
    int channel;
};

/// How often each stored value occurs.
using Histogram = std::vector<std::int64_t>;
using CurveOfHistogram = std::function<Curve(const Histogram&)>;

/// The histograms of some regions, as the device has counted them.
struct Counts {
    Array array;
    int bands = 1; ///< Each region has this many, which add up.
    std::size_t bins = 0;
    std::optional<Missing> missing; ///< Its bin is left empty.

    /// From the bytes of `array`.
    [[nodiscard]] Histogram histogram(const Bytes& bytes, std::size_t region) const;
    /// With a part for each region.
    [[nodiscard]] Measure<Histogram> measure() const;
};

Counts add_counts(Graph& graph, const Plane& counted, const std::vector<Region>& regions);
/// With a region for each colour.
Counts add_colour_counts(Graph& graph, const Plane& counted);

/// Counts each region of `counted` on the device, and makes a table of samples for each, one after
/// another.
Array add_tables_from(Graph& graph, const Plane& counted, const std::vector<Region>& regions,
                      CurveOfHistogram curve);
/// Maps the colours of `in` through curves from the histogram of each colour of `counted`.
Plane add_curves_from(Graph& graph, const Plane& in, const Plane& counted, CurveOfHistogram curve);

} // namespace clfilter
