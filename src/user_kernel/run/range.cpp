#include "user_kernel/run/range.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace clfilter {
namespace {

using Lengths = std::vector<std::size_t>;

Lengths evaluate(const BuiltKernel& kernel, const Word& word, ImageSize size) {
    Lengths sizes;
    for (const Number value : kernel.evaluate(word, Scalar::i64, size))
        sizes.push_back(static_cast<std::size_t>(std::max<Number>(value, 0)));
    return sizes;
}

Lengths global_size(const BuiltKernel& kernel, const BindingOptions& options, const Storage& in,
                    ImageSize size) {
    const std::string& range = options.range;
    const ImageSize out = result_size(kernel, options, size);
    if (range == "bytes")
        return {in.elements(out.width, out.height)};
    static const std::map<std::string, std::string> named{
        {"pixels", "w,h"}, {"swapped", "h,w"}, {"interior", "w-2,h-2"}, {"linear", "w*h"}};
    const auto found = named.find(range);
    if (found == named.end())
        return evaluate(kernel, {"@range", range}, size);
    Lengths sizes = evaluate(kernel, {"@range", found->second}, out);
    if (sizes.size() == 2 && kernel.usage.dimensions == 3)
        sizes.push_back(in.channels());
    return sizes;
}

/// The nearest larger size whose range is whole groups: wider first, and then taller.
ImageSize grown(const BuiltKernel& kernel, const BindingOptions& options, const Storage& in,
                ImageSize size) {
    constexpr int most_added = 4096;
    const auto misfits = [&](ImageSize trial) {
        const Lengths global = global_size(kernel, options, in, trial);
        int count = 0;
        for (std::size_t d = 0; d < std::min(global.size(), options.local.size()); ++d)
            count += global[d] % options.local[d] != 0 ? 1 : 0;
        return count;
    };
    for (int ImageSize::*side : {&ImageSize::width, &ImageSize::height}) {
        const int before = misfits(size);
        ImageSize trial = size;
        for (int added = 0; before > 0 && added < most_added; ++added) {
            ++(trial.*side);
            if (misfits(trial) < before) {
                size = trial;
                break;
            }
        }
    }
    if (misfits(size) > 0)
        throw Error(Fault::kernel, "{}: no image size makes @range={} a multiple of @local",
                    kernel.entry.label, options.range);
    return size;
}

} // namespace

std::array<std::size_t, 3> usual_group(const NdRange& range) {
    using Group = std::array<std::size_t, 3>;
    return range.local[0] != 0     ? range.local
           : range.dimensions == 1 ? Group{64, 1, 1}
                                   : Group{16, 16, 1};
}

ImageSize result_size(const BuiltKernel& kernel, const BindingOptions& options, ImageSize size) {
    if (!options.resizes())
        return size;
    const std::string text = options.out_size[0] + "," + options.out_size[1];
    const Lengths sides = evaluate(kernel, {"@out-size", text}, size);
    if (std::min(sides[0], sides[1]) < 1 || std::max(sides[0], sides[1]) > longest_side)
        throw Error(Fault::file,
                    "{}: @out-size={} makes {}x{} of {}x{} pixels, and a side must be from 1 to {}",
                    kernel.entry.label, printable(text), sides[0], sides[1], size.width,
                    size.height, longest_side);
    return {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
}

PixelLaunch plan_range(const BuiltKernel& kernel, const BindingOptions& options, const Storage& in,
                       ImageSize image) {
    ImageSize size = image;
    if (const auto& multiple = options.multiple; !multiple.empty())
        size = {round_up(size.width, static_cast<int>(multiple[0])),
                round_up(size.height, static_cast<int>(multiple[1]))};
    if (options.rounding == Rounding::image)
        size = grown(kernel, options, in, size);
    Ids ids{{.global = {1, 1, 1}}, kernel.usage.may_split, options.driver_groups};
    NdRange& range = ids.range;
    const Lengths global = global_size(kernel, options, in, size);
    const Lengths offset =
        options.offset.empty() ? Lengths{} : evaluate(kernel, {"@offset", options.offset}, size);
    std::copy(global.begin(), global.end(), range.global.begin());
    std::copy(offset.begin(), offset.end(), range.offset.begin());
    range.dimensions =
        static_cast<int>(std::max({global.size(), offset.size(), options.local.size()}));
    if (!options.local.empty()) {
        range.local = {1, 1, 1};
        std::copy(options.local.begin(), options.local.end(), range.local.begin());
    }
    if (options.rounding == Rounding::range || (!options.local.empty() && !ids.may_split))
        for (int d = 0; d < range.dimensions; ++d)
            range.global.at(d) = round_up(range.global.at(d), usual_group(range).at(d));
    return {{.ids = ids},
            size,
            result_size(kernel, options, size),
            result_size(kernel, options, image)};
}

} // namespace clfilter
