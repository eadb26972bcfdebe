#include "base/sizes.hpp"
#include "filters/cube.hpp"
#include "filters/filter.hpp"
#include "filters/passes/lines.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

namespace clfilter {
namespace {

struct Settings {
    std::string file;
    std::shared_ptr<const Cube> cube;
    Table entries; ///< As the kernels read them.
};

/// Enough for a cube of the largest size, with six decimals.
constexpr std::size_t largest_file = 512 * mebibyte;

// Uneven tables for `verify` and the docs, which can count on no file.
constexpr std::string_view sample_1d = "LUT_1D_SIZE 4\nDOMAIN_MIN 0.1 0 -0.5\nDOMAIN_MAX 0.9 1 1\n"
                                       "0 0.1 0\n0.5 0.2 0.1\n0.7 0.8 0.4\n1.1 0.9 0.8\n";

std::string sample_3d() {
    std::string text = "LUT_3D_SIZE 3\nDOMAIN_MIN 0 0.1 0\nDOMAIN_MAX 1 1 0.9\n";
    for (int i = 0; i < 27; ++i) {
        const int red = i % 3;
        const int green = i / 3 % 3;
        const int blue = i / 9;
        text += fmt::format("{} {} {}\n", 0.27 * red * red, 0.1 + 0.4 * green - 0.03 * red * blue,
                            0.25 + 0.3 * blue + 0.05 * green * (1 - red));
    }
    return text;
}

Table entries_of(const std::shared_ptr<const Cube>& cube) {
    const auto& entries = cube->entries;
    return {{Scalar::f32, 4 * entries.size()},
            "cube " + digest({reinterpret_cast<const char*>(entries.data()),
                              entries.size() * sizeof entries[0]}),
            [cube](std::uint8_t* to) {
                auto* value = reinterpret_cast<float*>(to);
                for (const auto& [red, green, blue] : cube->entries)
                    for (const double lane : {red, green, blue, 0.0})
                        *value++ = static_cast<float>(lane);
            }};
}

void prepare(Settings& settings) {
    const std::string& name = settings.file;
    settings.cube = std::make_shared<const Cube>(
        parse_cube(name == "@1d"   ? TextTable(name, sample_1d)
                   : name == "@3d" ? TextTable(name, sample_3d())
                                   : TextTable::load(name, largest_file)));
    if (settings.cube->is_3d) {
        settings.entries = entries_of(settings.cube);
        return;
    }
    std::vector<float> points;
    for (const auto& entry : settings.cube->entries)
        for (const double value : entry)
            points.push_back(static_cast<float>(value));
    settings.entries = Table::of(points);
}

/// Whether the result of a grey image is grey.
bool keeps_grey(const Cube& cube) {
    const auto even = [](const std::array<double, 3>& v) { return v[0] == v[1] && v[1] == v[2]; };
    return !cube.is_3d && even(cube.domain_min) && even(cube.domain_max) &&
           std::ranges::all_of(cube.entries, even);
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const auto& cube = settings.cube;
    const PixelFormat format = in.format;
    const double white = format.white();
    // A stored value times `scales` plus `offsets` is a place along an axis of the table.
    std::array<double, 3> scales{};
    std::array<double, 3> offsets{};
    std::vector<float> axes(6);
    for (int c = 0; c < 3; ++c) {
        const double per_unit = (cube->size - 1) / (cube->domain_max[c] - cube->domain_min[c]);
        scales[c] = per_unit / white;
        offsets[c] = -cube->domain_min[c] * per_unit;
        axes[c] = static_cast<float>(scales[c]);
        axes[3 + c] = static_cast<float>(offsets[c]);
    }
    if (cube->is_3d)
        return graph
            .add_point_pass(
                "tone/lut_3d", in, format.has_alpha() ? 4 : 3,
                {{"cube", settings.entries}, {"size", cube->size}, {"axes", Table::of(axes)}})
            .as_shades();
    if (format.is_float())
        return add_interpolation(graph, in, keeps_grey(*cube) ? format.colours() : 3,
                                 settings.entries, cube->size, axes);
    const Plane coloured = format.colours() == 1 && !keeps_grey(*cube)
                               ? add_colour_matrix(graph, in, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0})
                               : in;
    std::vector<Curve> curves(3);
    for (int c = 0; c < 3; ++c)
        curves[c] = [=](int value) {
            const double place = std::clamp(value * scales[c] + offsets[c], 0.0, cube->size - 1.0);
            const int cell = std::min(static_cast<int>(place), cube->size - 2);
            return white *
                   std::lerp(cube->entries[cell][c], cube->entries[cell + 1][c], place - cell);
        };
    return add_curves(graph, coloured, curves);
}

Image lut(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    const Cube& cube = *settings.cube;
    const double white = image.format().white();
    return reference::map_colours(
        image, keeps_grey(cube) ? image.format().colours() : 3, [&](int x, int y, int c) {
            // Every entry weighs in by a tent around it, along each axis.
            const std::vector<int> axes = cube.is_3d ? std::vector{2, 1, 0} : std::vector{c};
            double sum = 0;
            for (int corner = 0; corner < 1 << axes.size(); ++corner) {
                int index = 0;
                double weight = 1;
                for (std::size_t a = 0; a < axes.size(); ++a) {
                    const int axis = axes[a];
                    const double unit =
                        (reference::colour(image, x, y, axis) / white - cube.domain_min[axis]) /
                        (cube.domain_max[axis] - cube.domain_min[axis]);
                    if (std::isnan(unit))
                        return unit;
                    const double place = std::clamp(unit, 0.0, 1.0) * (cube.size - 1);
                    const int node = static_cast<int>(place) + (corner >> a & 1);
                    weight *= 1 - std::abs(place - node);
                    index = index * cube.size + std::min(node, cube.size - 1);
                }
                sum += weight * cube.entries[index][c];
            }
            return sum * white;
        });
}

} // namespace

Filter lut_filter() {
    return {
        .name = "lut",
        .summary = "Map colours through a 1D or 3D .cube file",
        .details = "Interpolation is linear along each axis. Grey becomes colour, unless the table "
                   "is three equal curves. A float outside the table's domain gets the nearest "
                   "entry, and NaN stays.",
        .example = "@3d",
        .missing = MissingRule::by_pixel,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::file,
                                Parameter::path(
                                    "file",
                                    "all that follows the first colon; @1d and @3d are the sample "
                                    "tables that verify uses")}},
                .prepare = prepare,
                .plan = plan,
                .reference = lut,
            },
        .tolerance = 1,
        .rescales = true,
        .trials = {{"@1d"}, {"@3d"}},
    };
}

} // namespace clfilter
