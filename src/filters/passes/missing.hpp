#pragma once

#include "graph/graph.hpp"

// Passes for planes that have missing samples. A *marked* plane is one of floats, in which those
// are NaN.

namespace clfilter {

/// `in`, marked. White stays white or, with `raw`, the colours keep their numbers.
Plane add_marked(Graph& graph, const Plane& in, bool raw = false);
/// The same with `hole` for each missing colour, and any `valid` for the others.
Plane add_filled(Graph& graph, const Plane& in, float hole, std::optional<float> valid = {},
                 bool raw = false);
/// A marked plane whose valid colours are 0, so that no sum of them is NaN.
Plane add_gaps(Graph& graph, const Plane& in);
/// Of two such planes: one that is missing where either is.
Plane add_either_gap(Graph& graph, const Plane& first, const Plane& second);

/// The valid samples that a file or its reader could take for missing, and what they become.
struct Confusable {
    float low;
    float high;
    float nearby;
};

Confusable confusable_with(const Missing& missing);

/// `result`, with its colours `missing` where they are NaN or those of the marked `gaps` are. A
/// valid one that would be stored as that value becomes the next that would not. If `gaps` has more
/// colours, any of them counts.
Plane add_restored(Graph& graph, const Plane& result, const Plane& gaps, const Missing& missing);
/// The value for the missing samples of a `result` that was made from `source`. See
/// `Filter::keeps_unit`.
Missing missing_in(const Plane& result, const Plane& source, bool keeps_unit = false);
/// A value of this type that is far from those of most pictures.
Missing remote_missing(Scalar type);

/// How a linear filter of a marked plane leaves out the missing samples. Its weights add up to 1.
struct ValidMean {
    Plan filter;
    /// The same for the plane of weights, if that must get another.
    Plan weigh;
    /// The result is missing where this is. Without it, where no valid sample has weight.
    std::optional<Plane> other;
    /// Whether some weights are negative, so that those of the valid samples may nearly cancel.
    /// `other` then makes up their sum to a half.
    bool has_negative_weights = false;
    bool has_zero_border = false; ///< Those zeros are valid.
};

Plane add_valid_mean(Graph& graph, const Plane& in, const ValidMean& mean);
/// `blur` of any plane. If that is marked, its missing samples have no weight, and stay missing.
Plane add_blur_of_valid(Graph& graph, const Plane& in, const Plan& blur);

} // namespace clfilter
