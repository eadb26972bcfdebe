#include "filters/ink_map.hpp"

#include "base/sizes.hpp"
#include "filters/page_levels.hpp"
#include "filters/reference.hpp"
#include "scan/constants.h"

#include <algorithm>

namespace clfilter {
namespace {

int reference_contrast(const Image& levels, int x, int y, InkMap::Ink ink) {
    int paper = 0;
    for (const auto& [dx, dy] : {std::pair{1, 0}, {0, 1}}) {
        const auto [dim, bright] = std::minmax({reference::paper_beside(levels, x, y, -dx, -dy),
                                                reference::paper_beside(levels, x, y, dx, dy)});
        paper = std::max(paper, ink == InkMap::Ink::edges ? bright : dim - (bright - dim) / 8);
    }
    return std::clamp<int>(paper - levels.at(x, y, 0), 0, MOST_CONTRAST);
}

} // namespace

int ink_stroke(const Extent& page) {
    return std::max(std::max(page.width, page.height) / 1000, 2);
}

int reference::paper_beside(const Image& levels, int x, int y, int dx, int dy) {
    const int stroke = ink_stroke(levels.extent());
    double brightest = 0;
    for (const int far : {stroke, 2 * stroke, 4 * stroke})
        brightest =
            std::max(brightest, sample(levels, x + far * dx, y + far * dy, 0, Border::clamp));
    return static_cast<int>(brightest);
}

InkMap::InkMap(const Extent& page)
    : page_(page), side_(std::clamp(std::max(page.width, page.height) / 200, 8, 64)),
      columns_(divide_up(page.width, side_)), rows_(divide_up(page.height, side_)),
      contrasts_(static_cast<std::size_t>(columns_) * rows_) {}

Box InkMap::cell(std::size_t index) const {
    const int x = static_cast<int>(index % columns_) * side_;
    const int y = static_cast<int>(index / columns_) * side_;
    return {x, y, std::min(side_, page_.width - x), std::min(side_, page_.height - y)};
}

InkMap InkMap::wait_for(Graph& graph, const Plane& in, Ink ink) {
    InkMap map(in);
    const Plane levels = add_page_levels(graph, in);
    KernelCall call = graph.pixel_call("scan/ink_cells", levels);
    call.columns = map.columns_;
    call.array_rows = map.rows_;
    call.effort = 60;
    const Array contrasts =
        graph.add_array({.call = call,
                         .inputs = {{"in", levels, Reach::whole(in.height)}},
                         .constants = {{"side", map.side_},
                                       {"stroke", ink_stroke(in)},
                                       {"takes_edges", ink == Ink::edges ? 1 : 0}},
                         .output = ArrayExtent{Scalar::u8, map.contrasts_.size()}});
    map.contrasts_ = graph.wait_for(contrasts, {in});
    return map;
}

InkMap InkMap::in(const Image& image, Ink ink) {
    InkMap map(image.extent());
    const Image levels = reference::page_levels(image);
    for (std::size_t index = 0; index < map.contrasts_.size(); ++index) {
        const Box cell = map.cell(index);
        const std::size_t full = static_cast<std::size_t>(map.side_) * map.side_;
        std::vector<int> contrasts;
        for (int y = cell.y; y < cell.y + cell.height; ++y)
            for (int x = cell.x; x < cell.x + cell.width; ++x)
                contrasts.push_back(reference_contrast(levels, x, y, ink));
        contrasts.resize(full);
        std::ranges::sort(contrasts, std::greater());
        const int noise = std::min<int>(2 * contrasts[full / 2 - 1], MOST_NOISE);
        map.contrasts_[index] =
            static_cast<std::uint8_t>(std::max(contrasts[map.side_ - 1] - noise, 0));
    }
    return map;
}

std::vector<Box> InkMap::inked(const std::function<bool(const Box&)>& chosen) const {
    constexpr int least_contrast = 12;
    std::vector<Box> cells;
    for (std::size_t index = 0; index < contrasts_.size(); ++index)
        if (contrasts_[index] >= least_contrast && chosen(cell(index)))
            cells.push_back(cell(index));
    return cells;
}

} // namespace clfilter
