#pragma once

#include "source/outline.hpp"

#include <array>
#include <set>

namespace clfilter {

/// What a kernel's source tells of the launch that it expects.
struct Usage {
    std::set<std::string> names;    ///< Every token that it can reach.
    std::set<std::string> factors;  ///< Those that stand beside a `*`.
    std::set<std::string> assigned; ///< Those that stand as `name[...] =`.
    std::set<std::string> counted;  ///< Those that an atomic function changes.
    /// Those that may be written through: all but what is only ever subscripted and read.
    std::set<std::string> exposed;
    /// For each dimension, whether it asks for the local id, the group's id or its size.
    std::array<bool, 3> groups_along{};
    std::array<bool, 3> items_along{}; ///< Whether it asks for the local id or the global one.
    /// What the group's id is multiplied by, with macros expanded. Empty if that is not written so.
    std::array<std::string, 3> group_steps;
    int dimensions = 0;         ///< 0 if it asks for no id.
    bool needs_groups = false;  ///< It knows of work-groups, so they must be whole and alike.
    bool may_split = false;     ///< It asks for nothing about the launch but its global ids.
    bool packs_pixels = false;  ///< It takes bytes out of words.
    bool blue_first = false;    ///< Its red is the third byte or sample of a pixel.
    bool names_colours = false; ///< Its variables say which sample is red, or which is blue.
    /// Whether id 0 is the row, if the variables that take the ids say so.
    std::optional<bool> rows_first;
    /// The work-group that its first `__local` array, or else its macros, seem to be made for.
    std::vector<int> tile;

    [[nodiscard]] bool mentions(const std::string& name) const { return names.contains(name); }
};

Usage scan_usage(const Outline& outline, const std::string& kernel);

} // namespace clfilter
