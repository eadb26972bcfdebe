#include "filters/binarize_reference.hpp"

#include "filters/page_levels.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

namespace clfilter::reference {
namespace {

/// Whole numbers for each pixel. Outside, the edge is repeated.
class Grid {
public:
    template <typename Value>
    Grid(int width, int height, const Value& value) : width_(width), height_(height) {
        for (int y = 0; y < height; ++y)
            for (int x = 0; x < width; ++x)
                values_.push_back(static_cast<int>(value(x, y)));
    }

    int operator()(int x, int y) const { return values_[place(x, y)]; }

    template <typename Value>
    [[nodiscard]] Grid map(const Value& value) const {
        return {width_, height_, value};
    }
    [[nodiscard]] Grid largest(int radius) const {
        return over_squares(radius, [](auto run) { return std::ranges::max(run); });
    }
    [[nodiscard]] Grid least(int radius) const {
        return over_squares(radius, [](auto run) { return std::ranges::min(run); });
    }
    [[nodiscard]] Grid mean(int radius) const {
        const Grid sums =
            over_squares(radius, [](auto run) { return std::reduce(run.begin(), run.end()); });
        const double area = std::pow(2 * radius + 1, 2);
        return map([&](int x, int y) { return std::round(sums(x, y) / area); });
    }
    [[nodiscard]] int percentile(std::size_t percent) const {
        std::vector<int> values = values_;
        const auto nth =
            values.begin() + static_cast<std::ptrdiff_t>(values.size() * percent / 100);
        std::ranges::nth_element(values, nth);
        return *nth;
    }
    /// 1 for each pixel that is not 0 and is connected to a pixel of `seeds` that is not 0.
    [[nodiscard]] Grid flooded_from(const Grid& seeds) const {
        Grid wet = map([](int, int) { return 0; });
        const auto take = [&](int x, int y) {
            return (*this)(x, y) != 0 && std::exchange(wet.values_[place(x, y)], 1) == 0;
        };
        for (int y = 0; y < height_; ++y)
            for (int x = 0; x < width_; ++x)
                if (seeds(x, y) != 0)
                    flood({width_, height_}, {x, y}, take);
        return wet;
    }

private:
    [[nodiscard]] std::size_t place(int x, int y) const {
        return static_cast<std::size_t>(std::clamp(y, 0, height_ - 1)) * width_ +
               std::clamp(x, 0, width_ - 1);
    }
    /// Folds the run around each pixel of a row, and makes that row a column.
    template <typename Fold>
    [[nodiscard]] Grid folded(int radius, const Fold& fold) const {
        Grid result = *this;
        std::swap(result.width_, result.height_);
        std::vector<int> row(width_ + 2 * radius);
        for (int y = 0; y < height_; ++y) {
            for (int x = 0; x < std::ssize(row); ++x)
                row[x] = (*this)(x - radius, y);
            for (int x = 0; x < width_; ++x)
                result.values_[static_cast<std::size_t>(x) * height_ + y] =
                    fold(std::span(row).subspan(x, 2 * radius + 1));
        }
        return result;
    }
    template <typename Fold>
    [[nodiscard]] Grid over_squares(int radius, const Fold& fold) const {
        return folded(radius, fold).folded(radius, fold);
    }

    int width_;
    int height_;
    std::vector<int> values_;
};

Grid smoothed_grid(const Grid& levels) {
    return levels.map([&](int x, int y) {
        double sum = 0;
        for (int dy = -1; dy <= 1; ++dy)
            for (int dx = -1; dx <= 1; ++dx)
                sum += levels(x + dx, y + dy) / (4.0 * (1 + dx * dx) * (1 + dy * dy));
        return std::round(sum);
    });
}

/// 1 for the pixels of solid areas, on a page whose paper is mostly at the level `white`.
Grid solid_areas(const Grid& smoothed, const Grid& ground, const Grid& grain, int white,
                 int radius) {
    const auto is_bright = [&](int x, int y) { return ground(x, y) >= 2 * white / 3; };
    const Grid darkest = ground.least(radius);
    const Grid print = ground.map([&](int x, int y) {
        const int depth = ground(x, y) - smoothed(x, y);
        const bool is_deep = depth > 16 && smoothed(x, y) + 8 < darkest(x, y) &&
                             4 * depth > ground(x, y) &&
                             (depth > 4 * grain(x, y) || 2 * depth > ground(x, y));
        return is_deep && !is_bright(x, y) ? ground(x, y) : 0;
    });
    const Grid brightest = ground.largest(radius / 2);
    const Grid passable = ground.map([&](int x, int y) {
        const bool is_steep = brightest(x, y) > std::max(ground(x, y) + 16.0, 1.25 * ground(x, y));
        return is_bright(x, y) || (!is_steep && ground(x, y) > white / 6);
    });
    const Grid density = print.mean(2 * radius);
    const Grid paper = passable.flooded_from(ground.map([&](int x, int y) {
        return is_bright(x, y) || (print(x, y) > 0 && density(x, y) > ground(x, y) / 12);
    }));
    const Grid near_print = print.largest(radius / 2);
    return ground.map([&](int x, int y) {
        return paper(x, y) == 0 &&
               (near_print(x, y) == 0 || ground(x, y) < 0.75 * near_print(x, y));
    });
}

/// Bicubic, at the centre of a pixel of the doubled picture. Doubles hold it exactly.
double between_pixels(const Grid& grid, int x, int y) {
    double sum = 0;
    for (int v = y / 2 - 2; v <= y / 2 + 2; ++v)
        for (int u = x / 2 - 2; u <= x / 2 + 2; ++u)
            sum += cubic(x / 2.0 - 0.25 - u) * cubic(y / 2.0 - 0.25 - v) * grid(u, v);
    return sum;
}

} // namespace

Image binarize(const Image& image, int faintest, bool doubles) {
    const Image page = page_levels(image);
    const int radius = std::clamp(std::max(page.width(), page.height()) / 100, 8, 100);
    const Grid levels(page.width(), page.height(), [&](int x, int y) { return page.at(x, y, 0); });
    const Grid smoothed = smoothed_grid(levels);
    const Grid ground = smoothed.largest(radius).least(radius);
    const Grid blurred = ground.mean(radius / 2);
    const Grid paper =
        levels.map([&](int x, int y) { return std::max(ground(x, y), blurred(x, y)); });
    const Grid depth = levels.map([&](int x, int y) { return paper(x, y) - smoothed(x, y); });
    const Grid grain = depth.mean(radius / 2).least(3 * radius).mean(2 * radius);
    const int white = std::max(ground.percentile(75), 128);
    const int stain = std::max(5 * depth.percentile(25),
                               std::min(6 * depth.percentile(50), 7 * depth.percentile(98) / 20));
    const Grid solid = solid_areas(smoothed, ground, grain, white, radius);

    const Grid least = levels.map([&](int x, int y) {
        const int blemish = std::min(std::max(stain, 3 + 4 * grain(x, y)), paper(x, y) * 30 / 100);
        return std::max({blemish, paper(x, y) * faintest / 100, 6});
    });
    const int reach = std::max(2 * radius / 3, 8);
    const Grid own = depth.largest(reach / 4);
    const Grid blur = depth.mean(reach / 3);
    const Grid wide = depth.largest(reach).mean(reach / 2);
    const Grid own_scores = levels.map([&](int x, int y) {
        const auto below = [&](double threshold) {
            return std::ceil(4 * (threshold - levels(x, y)));
        };
        if (solid(x, y) != 0)
            return below((white + ground(x, y)) / 2.0);
        const bool is_fainter =
            12 * (own(x, y) - least(x, y)) > wide(x, y) && own(x, y) < wide(x, y) / 3.0;
        const int peak = is_fainter ? own(x, y) : wide(x, y);
        const double contrast = std::floor(176.0 * peak / std::max(paper(x, y), 1));
        const double share = std::min(52 + contrast, 140.0) / 256;
        const double edge = grain(x, y) + share * (peak - grain(x, y));
        const double needed = std::max(edge, 3 * least(x, y) / 5.0);
        const double score = std::min(below(paper(x, y) + depth(x, y) - blur(x, y) - needed),
                                      2 * std::floor(4 * needed));
        return levels(x, y) < paper(x, y) / 3.0 ? std::max(score, 1.0) : score;
    });

    const int median = levels.percentile(50);
    const int rise = levels.percentile(99) - median;
    const int darkest = levels.percentile(1);
    const auto is_black = [&](int x, int y) {
        return rise > std::max(64, 8 * (median - darkest)) && levels(x, y) < median + rise / 4;
    };
    const Grid scores = levels.map([&](int x, int y) {
        return is_black(x, y) ? std::max(own_scores(x, y), 4 * (median + rise / 4 - levels(x, y)))
                              : own_scores(x, y);
    });

    const int scale = doubles ? 2 : 1;
    const Grid marks(page.width() * scale, page.height() * scale, [&](int x, int y) {
        return (doubles ? between_pixels(scores, x, y) : scores(x, y)) > 0;
    });
    const Grid ink = marks.flooded_from(marks.map([&](int column, int row) {
        const int x = column / scale;
        const int y = row / scale;
        return solid(x, y) != 0 || is_black(x, y) ||
               std::max<double>(depth(x, y), paper(x, y) / 2.0 - levels(x, y)) > least(x, y);
    }));
    const PixelFormat format{1, image.format().sample};
    return generate({page.width() * scale, page.height() * scale, format},
                    [&](int x, int y, int) { return ink(x, y) != 0 ? 0 : format.white(); });
}

} // namespace clfilter::reference
