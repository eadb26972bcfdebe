#include "filters/skew.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

namespace clfilter {
namespace {

double slope_of(double degrees) {
    return std::tan(degrees * std::numbers::pi / 180);
}

/// The strips of a page, with `bin` rows added up to one.
class Projector {
public:
    Projector(const InkStrips& ink, int bin)
        : count_(ink.count), rows_((ink.rows + bin - 1) / bin), spacing_(1.0 * ink.width / bin),
          sums_(static_cast<std::size_t>(count_) * rows_) {
        for (std::size_t strip = 0; strip < static_cast<std::size_t>(count_); ++strip)
            for (int y = 0; y < ink.rows; ++y)
                sums_[strip * rows_ + y / bin] +=
                    static_cast<float>(ink.sums[strip * ink.rows + y]);
    }

    /// How sharply the ink rises and falls from line to line, if lines lie at this angle.
    [[nodiscard]] double sharpness(double degrees) const {
        const double drop = slope_of(degrees) * spacing_;
        const double reach = std::abs(drop) * (count_ - 1);
        std::vector<float> profile(rows_ + static_cast<std::size_t>(reach) + 8);
        for (std::size_t strip = 0; strip < static_cast<std::size_t>(count_); ++strip) {
            const double shift = 2.5 + (drop > 0 ? reach : 0) - drop * static_cast<double>(strip);
            // A cubic B-spline blurs about alike at any fraction, so no angle is favoured.
            const auto t = static_cast<float>(shift - std::floor(shift));
            const float s = 1 - t;
            const std::array weights{s * s * s, (3 * t - 6) * t * t + 4, (3 * s - 6) * s * s + 4,
                                     t * t * t};
            for (std::size_t k = 0; k < weights.size(); ++k)
                add(&sums_[strip * rows_], weights.at(k),
                    &profile[static_cast<std::size_t>(shift) + k]);
        }
        double sum = 0;
        for (std::size_t y = 2; y < profile.size(); ++y)
            sum += std::pow(profile[y] - profile[y - 2], 2);
        return sum;
    }

private:
    void add(const float* from, float weight, float* to) const {
        for (int y = 0; y < rows_; ++y)
            to[y] += weight * from[y];
    }

    int count_;
    int rows_;
    double spacing_;
    std::vector<float> sums_;
};

/// The sharpness of all `parts` together, at the angles from `centre - count * step` to
/// `centre + count * step`.
std::vector<double> sweep(const std::vector<InkStrips>& parts, int bin, double centre, int count,
                          double step) {
    std::vector<double> scores(2 * count + 1);
    for (const InkStrips& part : parts) {
        const Projector projector(part, bin);
        for (int k = -count; k <= count; ++k)
            scores[k + count] += projector.sharpness(centre + k * step);
    }
    return scores;
}

/// For each row: how many strips further right its ink would lie, if the page were straight.
std::vector<int> straightening(const InkStrips& ink, double degrees) {
    std::vector<int> shifts(ink.rows);
    for (int y = 0; y < ink.rows; ++y)
        shifts[y] =
            static_cast<int>(std::lround((y - ink.rows / 2.0) * slope_of(degrees) / ink.width));
    return shifts;
}

/// The page cut before each of `starts`, along lines that lean by `degrees`.
std::vector<InkStrips> cut_apart(const InkStrips& ink, std::vector<int> starts, double degrees) {
    const std::vector<int> shifts = straightening(ink, degrees);
    const int lean = std::abs(shifts.front()) + 1;
    starts.insert(starts.begin(), -lean);
    starts.push_back(ink.count + lean);
    std::vector<InkStrips> parts;
    for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
        const int first = std::max(starts[i] - lean, 0);
        InkStrips& part = parts.emplace_back(
            ink.width, std::min(starts[i + 1] + lean, ink.count) - first, ink.rows);
        for (int strip = first; strip < first + part.count; ++strip)
            for (int y = 0; y < ink.rows; ++y)
                if (strip + shifts[y] >= starts[i] && strip + shifts[y] < starts[i + 1])
                    part.sums[part.place(strip - first, y)] = ink.sums[ink.place(strip, y)];
    }
    return parts;
}

/// The strips at which a column of text ends, on a page that is turned by about `degrees`.
std::vector<int> gutters_of(const InkStrips& ink, double degrees) {
    const std::vector<int> shifts = straightening(ink, degrees);
    std::vector<double> totals(ink.count);
    for (int strip = 0; strip < ink.count; ++strip)
        for (int y = 0; y < ink.rows; ++y)
            totals[std::clamp(strip + shifts[y], 0, ink.count - 1)] +=
                ink.sums[ink.place(strip, y)];
    const auto mean = [&](int from, int count) {
        return std::reduce(&totals[from], &totals[from] + count) / count;
    };
    const int narrowest = std::max(ink.count / 10, 4);
    std::vector<int> gutters;
    for (int strip = narrowest; strip + narrowest <= ink.count; ++strip) {
        if (totals[strip] <
            std::min(mean(strip - narrowest, narrowest), mean(strip, narrowest)) / 4) {
            gutters.push_back(strip);
            strip += narrowest;
        }
    }
    return gutters;
}

int place_of_most(std::span<const double> scores) {
    return static_cast<int>(std::ranges::max_element(scores) - scores.begin());
}

/// Lines show by how far their angle stands out from the others. It is counted in `step`s.
std::optional<int> prominent_step(const std::vector<InkStrips>& parts, int bin, int steps,
                                  double step) {
    std::vector<double> scores = sweep(parts, bin, 0, steps, step);
    const int best = place_of_most(scores) - steps;
    const double peak = scores[steps + best];
    std::ranges::sort(scores);
    constexpr double least_prominence = 4;
    if (std::abs(best) == steps || peak <= least_prominence * scores[steps])
        return std::nullopt;
    return best;
}

} // namespace

InkStrips::InkStrips(int width, int count, int rows)
    : width(width), count(count), rows(rows), sums(static_cast<std::size_t>(count) * rows) {}

InkStrips InkStrips::of(const Extent& page) {
    const int width = std::clamp(page.width / 160, 4, 256);
    return {width, page.width / width, page.height};
}

std::optional<double> find_skew(const InkStrips& ink, double limit) {
    // Steps that cannot miss a peak, with rows so coarse that it is that wide.
    constexpr double step = 0.25;
    const int bin = std::max(ink.width * ink.count / 400, 1);
    // Lines that lie past the limit have a lesser peak within it, so the search goes further.
    const int steps = static_cast<int>(std::ceil(std::max(limit + 5, 15.0) / step));

    // The lines of two columns seldom continue each other, and would seem to at a wrong angle. So
    // each column counts by itself. To find them, narrow parts of the page give a first guess.
    std::vector<int> even;
    for (int k = 1; k < 7; ++k)
        even.push_back(k * ink.count / 7);
    const int wide_steps = steps / 2 + 1;
    const double guess =
        (place_of_most(sweep(cut_apart(ink, even, 0), bin, 0, wide_steps, 2 * step)) - wide_steps) *
        2 * step;
    std::vector<InkStrips> columns = cut_apart(ink, gutters_of(ink, guess), guess);
    std::optional<int> found = prominent_step(columns, bin, steps, step);
    if (!found && columns.size() > 1) {
        // Gaps that line up in a table or in spaced print leave columns too narrow to show an
        // angle.
        columns = {ink};
        found = prominent_step(columns, bin, steps, step);
    }
    if (!found)
        return std::nullopt;
    const int best = *found;

    constexpr int fine_steps = 8;
    constexpr double fine_step = 0.04;
    const std::vector<double> scores = sweep(columns, 1, best * step, fine_steps, fine_step);
    const int top = 1 + place_of_most(std::span(scores).subspan(1, 2 * fine_steps - 1));
    const double bend = 2 * scores[top] - scores[top - 1] - scores[top + 1];
    const double part =
        bend > 0 ? std::clamp((scores[top + 1] - scores[top - 1]) / (2 * bend), -1.0, 1.0) : 0;
    return std::round((best * step + (top - fine_steps + part) * fine_step) * 100) / 100;
}

} // namespace clfilter
