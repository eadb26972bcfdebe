#pragma once

#include "graph/graph.hpp"

namespace clfilter {

/// What a filter does with a picture that has missing samples. With any other picture its plan runs
/// as it is.
enum class MissingRule {
    refuses,
    /// It only moves pixels.
    moves,
    /// A result is missing where that sample was. Statistics must come from `add_ranges` or
    /// `add_counts`, which skip missing samples.
    by_sample,
    /// The same where any colour of that pixel was.
    by_pixel,
    /// As `by_sample`, for the missing samples of its further pictures too.
    combines,
    /// A result is missing where that sample was, or one that it gives weight.
    by_window,
    /// Its plan gets a marked plane, heeds `Plane::missing`, and gives a marked plane. Integers
    /// become floats for that, and integers again.
    marked,
    /// Its plan sets the result's `Plane::missing`.
    own,
};

/// A plan, and what `with_missing_rule` must know of it.
struct RuledPlan {
    std::string name;
    MissingRule rule = MissingRule::refuses;
    bool keeps_unit = false;
    Plan plan;
    std::vector<std::string> pictures; ///< See `Links::pictures`.
    /// For `marked`: the plan for the floats that stand for a picture of these integers.
    std::function<Plan(PixelFormat)> plan_in_floats;
};

/// The plan, for pictures with and without missing samples.
Plan with_missing_rule(RuledPlan ruled);

/// The same for a user's kernel. One that takes floats gets a marked plane, and any other refuses.
Plan with_missing_as_nan(std::string name, Plan kernel);

} // namespace clfilter
