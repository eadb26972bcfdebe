#include "verify/test_image.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace clfilter {
namespace {

/// Rises and falls between 0 and `top` without a jump.
int zigzag(std::int64_t at, int top) {
    return static_cast<int>(std::abs(at % (2 * top) - top));
}

Image make_floats(const Extent& extent, Content content, std::uint64_t seed,
                  std::pair<double, double> range) {
    const Image whole = make_test_image(extent.with_sample(Sample::u16), content, seed);
    const auto [black, white] = range;
    Image image(extent);
    for (int y = 0; y < extent.height; ++y)
        for (int x = 0; x < extent.width; ++x)
            for (int c = 0; c < extent.format.channels; ++c) {
                const double part = whole.at(x, y, c) / 65535.0;
                image.set_value(x, y, c,
                                c < extent.format.colours() ? std::lerp(black, white, part) : part);
            }
    return image;
}

Image make_float_image(const Extent& extent, Content content, std::uint64_t seed) {
    Random random(~seed);
    Image image = make_floats(
        extent, content, seed,
        random.pick(std::array<std::pair<double, double>, 3>{{{0, 1}, {-1, 2}, {-4, 8}}}));
    const std::size_t specials = random.between(0, 2) == 0 ? 1 + extent.pixels() / 500 : 0;
    for (std::size_t i = 0; i < specials; ++i) {
        const int x = random.between(0, extent.width - 1);
        const int y = random.between(0, extent.height - 1);
        const int c = random.between(0, extent.format.colours() - 1);
        image.set_value(x, y, c,
                        random.pick(std::array<double, 4>{NAN, -NAN, HUGE_VAL, -HUGE_VAL}));
    }
    return image;
}

} // namespace

Image make_test_image(const Extent& extent, Content content, std::uint64_t seed) {
    if (extent.format.is_float())
        return make_float_image(extent, content, seed);
    Random random(seed);
    Image image(extent);
    const int white = extent.format.maximum();
    const int level = extent.format.level();
    for (int c = 0; c < extent.format.channels; ++c) {
        const std::int64_t start = random.between(0, white);
        const std::int64_t across = random.between(0, 5 * level);
        const std::int64_t down = random.between(0, 5 * level);
        const int patch_width = random.between(2, 12);
        const int patch_height = random.between(2, 12);
        const auto value = [&](int x, int y) {
            if (content == Content::cutout && c == extent.format.colours() &&
                (std::abs(x - start % extent.width) > 1 || std::abs(y - down % extent.height) > 1))
                return white;
            if (content == Content::noise || content == Content::cutout)
                return random.between(0, white);
            if (content == Content::extremes)
                return random.between(0, 1) * white;
            if (content == Content::smooth)
                return zigzag(start + across * x + down * y, white - 8 * level) +
                       random.between(0, 8 * level);
            Random patch(seed + start + x / patch_width +
                         (std::uint64_t{1} << 32) * (y / patch_height));
            return std::clamp(patch.between(-white / 4, white + white / 4), 0, white);
        };
        for (int y = 0; y < extent.height; ++y)
            for (int x = 0; x < extent.width; ++x)
                image.set(x, y, c, value(x, y));
    }
    return image;
}

Image make_kernel_test_image(const Extent& extent, Content content, std::uint64_t seed) {
    constexpr std::array<std::pair<double, double>, 4> ranges{
        {{0, 1}, {-1, 1}, {-1000, 1000}, {0, 65535}}};
    return extent.format.is_float() ? make_floats(extent, content, seed, Random(~seed).pick(ranges))
                                    : make_test_image(extent, content, seed);
}

std::pair<int, int> awkward_size(Random& random) {
    constexpr std::array edges{1,  1,  2,  3,  4,  5,  7,  8,  9,  11,
                               15, 16, 17, 31, 32, 33, 43, 63, 64, 65};
    // Past one GPU group of blocks, and past one CPU run, at each number of channels.
    constexpr std::array long_rows{513, 683, 1025, 2049, 8193, 10923, 16385, 32769};
    switch (random.between(0, 11)) {
    case 0:
        return {random.pick(long_rows), random.between(1, 3)};
    case 1:
        return {random.between(1, 5), random.between(200, 600)};
    case 2:
    case 3:
    case 4:
        return {random.between(40, 140), random.between(20, 70)};
    default:
        return {random.pick(edges), random.pick(edges)};
    }
}

} // namespace clfilter
