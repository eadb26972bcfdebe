#include "filters/cube.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

// The format's own limits.
constexpr int largest_1d = 65536;
constexpr int largest_3d = 256;

void read_keyword(const TextTable& file, const TableLine& line, Cube& cube) {
    const std::size_t end = std::min(line.text.find_first_of(" \t"), line.text.size());
    const std::string keyword = lower_case(line.text.substr(0, end));
    const auto values = [&](std::size_t count) {
        std::vector<double> numbers = file.numbers({line.number, line.text.substr(end)});
        if (numbers.size() != count)
            file.fail(line, fmt::format("{} needs {}", quote(line.text.substr(0, end)),
                                        counted(count, "number")));
        return numbers;
    };
    if (keyword == "lut_1d_size" || keyword == "lut_3d_size") {
        if (cube.size != 0)
            file.fail(line,
                      "a second size; export the shaper and the cube as two files, and chain them");
        cube.is_3d = keyword == "lut_3d_size";
        const double size = values(1)[0];
        const int largest = cube.is_3d ? largest_3d : largest_1d;
        if (size < 2 || size > largest || size != std::floor(size))
            file.fail(line, fmt::format("the size must be a whole number from 2 to {}", largest));
        cube.size = static_cast<int>(size);
    } else if (keyword == "domain_min" || keyword == "domain_max") {
        std::ranges::copy(values(3),
                          (keyword == "domain_min" ? cube.domain_min : cube.domain_max).begin());
    } else if (keyword == "lut_1d_input_range" || keyword == "lut_3d_input_range") {
        cube.domain_min.fill(values(2)[0]);
        cube.domain_max.fill(values(2)[1]);
    } else if (keyword != "title") {
        file.fail(line, quote(line.text.substr(0, end)) + " is no keyword of a .cube file");
    }
}

} // namespace

Cube parse_cube(const TextTable& file) {
    Cube cube;
    for (const TableLine& line : file.lines()) {
        if (std::string_view("0123456789+-.").find(line.text[0]) == std::string_view::npos) {
            read_keyword(file, line, cube);
            continue;
        }
        const std::vector<double> colour = file.numbers(line);
        if (colour.size() != 3)
            file.fail(line, fmt::format("a colour needs 3 numbers, not {}", colour.size()));
        cube.entries.push_back({colour[0], colour[1], colour[2]});
    }
    if (cube.size == 0)
        file.fail("it has neither LUT_1D_SIZE nor LUT_3D_SIZE");
    const int expected = cube.is_3d ? cube.size * cube.size * cube.size : cube.size;
    if (std::ssize(cube.entries) != expected)
        file.fail(fmt::format("a size of {} needs {} colours, but it has {}", cube.size, expected,
                              cube.entries.size()));
    for (int c = 0; c < 3; ++c)
        if (cube.domain_min[c] >= cube.domain_max[c])
            file.fail("DOMAIN_MIN must be below DOMAIN_MAX");
    return cube;
}

} // namespace clfilter
