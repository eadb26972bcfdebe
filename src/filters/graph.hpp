#pragma once

#include "filters/pass.hpp"

namespace clfilter {

/// The passes of a chain for one image, in an order in which they can run. Pass `i` makes plane
/// `i + 1`, and the last plane is the result.
class Graph {
public:
    Graph(const Extent& source, const PixelRules& rules, Shape shape)
        : source_(source), rules_(rules), shape_(shape) {}

    [[nodiscard]] const PixelRules& rules() const { return rules_; }
    [[nodiscard]] Shape shape() const { return shape_; }
    [[nodiscard]] const std::vector<Pass>& passes() const { return passes_; }
    [[nodiscard]] PlaneId last() const { return static_cast<PlaneId>(passes_.size()); }
    [[nodiscard]] Extent extent(PlaneId plane) const {
        return plane == 0 ? source_ : passes_[plane - 1].output;
    }

    PlaneId add(Pass pass);

    /// The neighbours within `radius`, under the chain's border rule.
    [[nodiscard]] Reach halo(int radius) const {
        return Reach::halo(radius, radius, rules_.border);
    }

    /// A call whose items make blocks of samples (FOR_EACH_BLOCK), `rows` rows at a time.
    [[nodiscard]] BuiltinCall block_call(std::string name, const Extent& extent,
                                         int rows = 1) const;
    /// A call whose items make single pixels (FOR_EACH_COLUMN).
    [[nodiscard]] BuiltinCall pixel_call(std::string name, const Extent& extent) const;

    /// The value of a tuning constant for this graph's shape.
    template <typename T>
    [[nodiscard]] T tuned(T for_cpu, T for_gpu) const {
        return shape_ == Shape::cpu ? for_cpu : for_gpu;
    }

private:
    Extent source_;
    PixelRules rules_;
    Shape shape_;
    std::vector<Pass> passes_;
};

} // namespace clfilter
