#pragma once

#include "filters/chain.hpp"

namespace clfilter {

/// The steps of a chain that a page goes through in one graph: all of them, unless the chain has
/// `project`, which ends a stage.
struct Stage {
    std::size_t first_step = 0;
    std::size_t end_step = 0;
    // Whether any of its steps does so; see Links.
    bool picks_colours = false;
    bool picks_bands = false;
    bool follows_content = false;
    bool fills = false;
    bool draws = false;
    bool reads_like_pillow = false;
    bool compares_levels = false; ///< See `Filter::compares_levels`.
    bool may_pool = false;        ///< Whether it may take statistics over a stack.
    bool must_pool = false;       ///< Whether the user has asked for that.
    bool only_moves = true;       ///< Whether no step makes or even compares numbers.
    std::optional<Projection> projection;

    [[nodiscard]] Chain steps_of(const Chain& whole) const {
        const std::span steps = std::span(whole).subspan(first_step, end_step - first_step);
        return {steps.begin(), steps.end()};
    }

    /// Null for a user's kernel. A step of a chain for `labels` does not compute what it could.
    void add(const Step* step, bool labels) {
        ++end_step;
        only_moves &=
            step && step->filter->labels == LabelRule::moves && (labels || !step->links.computes);
        if (!step)
            return;
        const Links& links = step->links;
        picks_colours |= links.picks_colours;
        picks_bands |= links.picks_bands;
        follows_content |= links.follows_content;
        fills |= links.fills;
        draws |= links.draws;
        reads_like_pillow |= links.reads_like_pillow;
        compares_levels |= step->filter->compares_levels;
        may_pool |= links.over != Over::page;
        must_pool |= links.over == Over::stack;
        projection = links.projection;
    }
};

} // namespace clfilter
