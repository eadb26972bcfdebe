#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/filter.hpp"
#include "filters/mask_file.hpp"
#include "filters/reference.hpp"

#include <cmath>

namespace clfilter {
namespace {

constexpr int largest_side = 101;

struct Settings {
    std::vector<double> weights;
    std::optional<int> rows;
    double scale = 1;
    Level bias;
    std::string file;
    WeightMask mask; ///< From the weights or the file.
};

void prepare(Settings& settings) {
    if (settings.weights.empty() == settings.file.empty())
        throw Error(
            Fault::usage,
            "give either mask=... or file=..., such as convolve:mask=0,-1,0,-1,5,-1,0,-1,0");
    WeightMask& mask = settings.mask =
        settings.file.empty() ? WeightMask{1, settings.weights} : read_mask(settings.file);
    const auto count = static_cast<int>(mask.weights.size());
    const bool one_line = mask.rows == 1;
    const int rows =
        settings.rows.value_or(one_line ? static_cast<int>(std::sqrt(count)) : mask.rows);
    if (one_line && !settings.rows && rows * rows != count)
        throw Error(Fault::usage, "{} weights make no square", count)
            .with_hint("give the number of rows, such as rows=1");
    if (count % rows != 0 || (!one_line && rows != mask.rows))
        throw Error(Fault::usage, "the mask's {} weights do not come in {}", count,
                    counted(rows, "row"));
    mask.rows = rows;
    if (std::max(mask.rows, mask.columns()) > largest_side)
        throw Error(Fault::usage, "a mask of {0}x{1} is past the limit of {2}x{2}", mask.columns(),
                    mask.rows, largest_side);
    if (std::abs(settings.scale) < 1 / largest_weight)
        throw Error(Fault::usage, "scale must not be 0");
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const WeightMask& mask = settings.mask;
    const int columns = mask.columns();
    std::vector<int> ends;
    std::vector<int> shifts;
    std::vector<float> weights;
    for (int at = 0; at < std::ssize(mask.weights); ++at) {
        if (mask.weights[at] != 0) {
            shifts.push_back(at % columns - columns / 2);
            weights.push_back(static_cast<float>(mask.weights[at]));
        }
        if (at % columns == columns - 1)
            ends.push_back(static_cast<int>(shifts.size()));
    }
    // A table may not be empty.
    shifts.push_back(0);
    weights.push_back(0);
    KernelCall call = graph.vector_call("edges/convolve", in, 4);
    call.effort += 0.25 * static_cast<double>(weights.size());
    return graph.add({.call = call,
                      .inputs = {{"in", in, graph.halo(columns / 2, mask.rows / 2)}},
                      .constants = {{"ends", Table::of(ends)},
                                    {"rows", mask.rows},
                                    {"above", mask.rows / 2},
                                    {"shifts", Table::of(shifts)},
                                    {"weights", Table::of(weights)},
                                    {"gain", static_cast<float>(1 / settings.scale)},
                                    {"bias", static_cast<float>(settings.bias.stored(in.format))}},
                      .output = in});
}

Image convolve(const Image& image, const Settings& settings, const PixelRules& rules) {
    const WeightMask& mask = settings.mask;
    return reference::map_colours(image, [&](int x, int y, int c) {
        double sum = 0;
        auto weight = mask.weights.begin();
        for (int row = 0; row < mask.rows; ++row)
            for (int column = 0; column < mask.columns(); ++column, ++weight)
                sum += *weight == 0
                           ? 0
                           : *weight * reference::sample(image, x + column - mask.columns() / 2,
                                                         y + row - mask.rows / 2, c, rules.border);
        return sum / settings.scale + settings.bias.stored(image.format());
    });
}

Filter fixed_mask(std::string name, std::string summary, const std::vector<double>& weights) {
    std::string rows;
    for (std::size_t at = 0; at < weights.size(); ++at)
        rows += fmt::format("{}{}", at == 0 ? "" : at % 3 == 0 ? " / " : " ", weights[at]);
    return {
        .name = std::move(name),
        .summary = std::move(summary),
        .details = "The mask is " + rows + ".",
        .missing = MissingRule::by_window,
        .keeps_unit = true,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .prepare =
                    [weights](Settings& settings) {
                        settings.mask = {3, weights};
                    },
                .plan = plan,
                .reference = convolve,
            },
    };
}

} // namespace

Filter sharpen_filter() {
    return fixed_mask("sharpen", "Sharpen with a 3x3 mask", {0, -1, 0, -1, 5, -1, 0, -1, 0});
}

Filter emboss_filter() {
    return fixed_mask("emboss", "A relief, from a 3x3 mask", {-2, -1, 0, -1, 1, 1, 0, 1, 2});
}

Filter convolve_filter() {
    return {
        .name = "convolve",
        .summary = "Apply your own mask",
        .details = "Correlation, as OpenCV's filter2D: the mask is not flipped, and its centre is "
                   "at half its size, rounded down. It may be up to 101x101.",
        .example = "mask=1,1,1,1,1,1,1,1,1,1,1:rows=1:scale=11",
        .missing = MissingRule::by_window,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::weights, Parameter::list("mask", -largest_weight, largest_weight,
                                                          "the weights, row by row")},
                     {&Settings::rows, Parameter::integer("rows", 1, largest_side, "",
                                                          "needed if the mask is not square")},
                     {&Settings::scale,
                      Parameter::real("scale", -1e9, 1e9, "1", "the sum is divided by this")},
                     {&Settings::bias,
                      Parameter::level("bias", -10000, 10000, "0", "levels to add after that")},
                     {&Settings::file,
                      Parameter::path(
                          "file", "in place of mask: a file with a row on each line, separated by "
                                  "spaces, commas, tabs or semicolons")}},
                .prepare = prepare,
                .plan = plan,
                .reference = convolve,
            },
        .tolerance = 1,
        .trials = {{.settings = "1,-2,0,3,-1,0,0,2,-4:bias=100", .exact = true},
                   {.settings = "1,2,1,2,4,2,1,2,1:scale=16", .exact = true},
                   {"0.3,-0.2,0.5,0.1,0.25,0.7:rows=2:scale=1.7"},
                   {"1,0,0,0,0,0,0,0,2:rows=9:scale=3"},
                   {"1,2,3,4,5,6,7,8,9,10,11:rows=1:scale=-66:bias=255"},
                   {"0"}},
    };
}

} // namespace clfilter
