#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace clfilter {

/// Where the samples of an array's pages lie among its numbers.
struct ArrayLayout {
    /// An axis, and the numbers from one place along it to the next.
    struct Run {
        std::uint64_t size = 1;
        std::uint64_t step = 1;
    };

    ArrayLayout() = default;
    /// `roles` has one for each side, as `Metadata::array_order` does.
    ArrayLayout(const std::vector<std::uint64_t>& shape, std::string_view roles, bool is_fortran) {
        std::vector<std::int64_t> steps(shape.size());
        std::uint64_t numbers = 1;
        for (std::size_t k = 0; k < shape.size(); ++k) {
            const std::size_t i = is_fortran ? k : shape.size() - 1 - k;
            steps[i] = static_cast<std::int64_t>(std::exchange(numbers, numbers * shape[i]));
        }
        *this = ArrayLayout(shape, roles, steps);
    }
    /// A step below 0 wraps around, and so do the places that follow from it.
    ArrayLayout(const std::vector<std::uint64_t>& shape, std::string_view roles,
                const std::vector<std::int64_t>& steps) {
        for (std::size_t i = 0; i < shape.size(); ++i)
            (roles[i] == 'p'   ? pages.emplace_back()
             : roles[i] == 'y' ? rows
             : roles[i] == 'x' ? columns
                               : samples) = {shape[i], static_cast<std::uint64_t>(steps[i])};
    }

    [[nodiscard]] std::uint64_t start_of(std::uint64_t page) const {
        std::uint64_t start = 0;
        for (auto run = pages.rbegin(); run != pages.rend(); page /= run->size, ++run)
            start += (run + 1 == pages.rend() ? page : page % run->size) * run->step;
        return start;
    }
    /// Whether the samples of a pixel follow one another, and the pixels of a row.
    [[nodiscard]] bool is_interleaved() const {
        return columns.step == samples.size && (samples.size == 1 || samples.step == 1);
    }

    std::vector<Run> pages; ///< In the order in which they count the pages, the slowest first.
    Run rows;
    Run columns;
    Run samples;
};

} // namespace clfilter
