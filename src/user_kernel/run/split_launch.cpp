#include "user_kernel/run/split_launch.hpp"

#include <algorithm>

namespace clfilter {
namespace {

using Sizes = std::array<std::size_t, 3>;

/// Rows of whole warps on a GPU; on a CPU, a loop that is long enough to be vectorized.
Sizes good_group(const NdRange& range, bool gpu, std::size_t largest_group) {
    Sizes group = !gpu                    ? Sizes{64, 1, 1}
                  : range.dimensions == 1 ? Sizes{256, 1, 1}
                                          : Sizes{64, 4, 1};
    while (group[0] * group[1] > largest_group)
        group[group[1] > 1 ? 1 : 0] /= 2;
    return group;
}

} // namespace

std::vector<NdRange> split_launch(const Ids& ids, bool gpu, std::size_t largest_group) {
    NdRange whole = ids.range;
    if (std::count(whole.global.begin(), whole.global.begin() + whole.dimensions, 0) > 0)
        return {};
    const bool stated = whole.local[0] != 0;
    if (ids.in_halves) {
        const int d = whole.dimensions - 1;
        const std::size_t step = stated ? whole.local[d] : 1;
        NdRange first = whole;
        first.global[d] = whole.global[d] / step / 2 * step;
        whole.global[d] -= first.global[d];
        whole.offset[d] += first.global[d];
        return first.global[d] == 0 ? std::vector{whole} : std::vector{whole, first};
    }
    if (ids.driver_groups || (!ids.may_split && (stated || gpu)))
        return {whole};
    if (!stated)
        whole.local = good_group(whole, gpu, largest_group);
    // PoCL compiles again for each group size, so a CPU gets few of them, whatever the image's
    // size.
    if (!ids.may_split) {
        while (whole.global[0] % whole.local[0] != 0)
            whole.local[0] = std::max<std::size_t>(whole.local[0] / 8, 1);
        return {whole};
    }
    std::vector<NdRange> launches{whole};
    for (int d = 0; d < whole.dimensions; ++d) {
        const std::size_t rest = whole.global[d] % whole.local[d];
        for (std::size_t i = 0, count = launches.size(); rest != 0 && i < count; ++i) {
            NdRange remainder = launches[i];
            launches[i].global[d] -= rest;
            remainder.offset[d] += launches[i].global[d];
            remainder.global[d] = rest;
            remainder.local[d] = gpu ? rest : 1;
            launches.push_back(remainder);
        }
        std::erase_if(launches, [d](const NdRange& launch) { return launch.global[d] == 0; });
    }
    if (ids.backward)
        std::reverse(launches.begin(), launches.end());
    return launches;
}

} // namespace clfilter
