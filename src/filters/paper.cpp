#include "filters/paper.hpp"

#include "filters/page_levels.hpp"
#include "scan/constants.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clfilter {
namespace {

FrameLine reference_line(const std::vector<int>& levels, int darkest_paper = DARKEST_PAPER) {
    const int length = static_cast<int>(levels.size());
    const auto is_dark = [&](int level) { return level < darkest_paper; };
    const int run = std::max<int>(LEAST_PAPER, length / 100);
    const auto paper = length < run && std::ranges::none_of(levels, is_dark)
                           ? levels.begin()
                           : std::search_n(levels.begin(), levels.end(), run, 0,
                                           [&](int level, int) { return !is_dark(level); });
    const auto end = paper + std::min<std::ptrdiff_t>(run, levels.end() - paper);
    const auto mark = std::find_if(std::find_if(levels.begin(), end, is_dark), end,
                                   [](int level) { return level >= DARKEST_MARK; });
    FrameLine line{static_cast<int>(paper - levels.begin()),
                   mark == end ? length : static_cast<int>(mark - levels.begin())};
    if (line.depth < length && 3 * std::count_if(levels.begin(), paper, is_dark) <= 2 * line.depth)
        return {0, line.mark};
    const int last = std::min(line.depth, 2 * run);
    const auto is_like_paper = [&](int level) { return 1.5 * level >= *(end - 1); };
    if (line.depth < length && std::count_if(paper - last, paper, is_like_paper) > last / 3)
        return darkest_paper == DARKEST_SHADOW ? FrameLine{0, line.mark}
                                               : reference_line(levels, DARKEST_SHADOW);
    while (line.depth + 1 < end - levels.begin() &&
           levels[line.depth + 1] > levels[line.depth] + LEAST_RISE)
        ++line.depth;
    return line;
}

/// Whether something light, and larger than dust, lies before `depth`. Its outline shows as marks
/// at nearly one place in several lines in a row.
bool has_print_before(std::span<const FrameLine> lines, int depth) {
    const std::size_t smallest_letter = std::clamp<std::size_t>(lines.size() / 300, 3, 7);
    std::size_t run = 0;
    for (std::size_t i = 1; i < lines.size() && run < smallest_letter; ++i)
        run =
            lines[i].mark < depth && std::abs(lines[i].mark - lines[i - 1].mark) <= 2 ? run + 1 : 0;
    return run == smallest_letter;
}

/// How much deeper each line is than the last, if most of them agree.
std::optional<double> edge_slope(const std::vector<FrameLine>& lines, int length) {
    const std::size_t apart = lines.size() / 4;
    const auto is_framed = [&](std::size_t i) {
        return lines[i].depth > 0 && lines[i].depth < length;
    };
    std::vector<int> rises;
    for (std::size_t i = 0; i + apart < lines.size(); ++i)
        if (is_framed(i) && is_framed(i + apart))
            rises.push_back(lines[i + apart].depth - lines[i].depth);
    if (apart < 8 || rises.size() < apart / 2)
        return std::nullopt;
    std::ranges::sort(rises);
    const int median = rises[rises.size() / 2];
    double sum = 0;
    std::size_t near = 0;
    for (const int rise : rises) {
        if (std::abs(rise - median) <= 2) {
            sum += rise;
            ++near;
        }
    }
    if (2 * near <= rises.size())
        return std::nullopt;
    return sum / static_cast<double>(near * apart);
}

} // namespace

Paper Paper::wait_for(Graph& graph, const Plane& in) {
    const Plane grey = add_page_levels(graph, in);
    KernelCall call = graph.pixel_call("scan/frame_depths", grey);
    call.columns = 2 * (in.width + in.height);
    call.tile.columns = graph.tuned(64, 1);
    const Array lines =
        graph.add_array({.call = call,
                         .inputs = {{"in", grey, Reach::whole(in.height)}},
                         .output = ArrayExtent{Scalar::i32, std::size_t{2} * call.columns}});
    return {numbers_of<FrameLine>(graph.wait_for(lines, {in})), in};
}

Paper Paper::in(const Image& image) {
    const Image grey = reference::page_levels(image);
    std::vector<FrameLine> lines;
    for (int side = 0; side < 4; ++side) {
        const bool along_rows = side < 2;
        for (int line = 0; line < (along_rows ? grey.height() : grey.width()); ++line) {
            std::vector<int> levels(along_rows ? grey.width() : grey.height());
            for (int at = 0; at < std::ssize(levels); ++at)
                levels[at] = grey.at(along_rows ? at : line, along_rows ? line : at, 0);
            if (side % 2 == 1)
                std::ranges::reverse(levels);
            lines.push_back(reference_line(levels));
        }
    }
    return {lines, image.extent()};
}

Paper::Paper(const std::vector<FrameLine>& lines, const Extent& page) {
    auto next = lines.begin();
    for (std::size_t side = 0; side < sides_.size(); ++side) {
        const int count = side < 2 ? page.height : page.width;
        sides_.at(side) = {{next, next + count}, side < 2 ? page.width : page.height};
        next += count;
    }
}

std::optional<Paper::Edge> Paper::edge_of(const Side& side) {
    std::vector<int> depths;
    for (const FrameLine& line : side.lines)
        if (line.depth < side.length)
            depths.push_back(line.depth);
    if (depths.empty())
        return std::nullopt;
    std::ranges::sort(depths);
    // What a fifth of a degree leaves between the middle of an edge and its end.
    const int slack = 2 + static_cast<int>(depths.size() / 500);
    const int median = depths[depths.size() / 2];
    const auto first = std::ranges::lower_bound(depths, median - slack);
    const auto end = std::ranges::upper_bound(depths, median + slack);
    const bool is_straight = 2 * (end - first) >= std::ssize(depths);
    // A few lines may run along a light strip at the scan's edge.
    const int depth = !is_straight ? depths[depths.size() / 200] : median == 0 ? 0 : *(end - 1);
    // Beyond the ends of a straight edge lies what deskew draws out from the paper's corners.
    std::span lines(side.lines);
    const auto is_beyond = [&](const FrameLine& line) {
        return is_straight && std::abs(line.depth - median) > slack;
    };
    while (is_beyond(lines.front()))
        lines = lines.subspan(1);
    while (is_beyond(lines.back()))
        lines = lines.first(lines.size() - 1);
    if (has_print_before(lines, depth - 3 * slack))
        return Edge{.has_print = true};
    return Edge{depth, is_straight};
}

std::optional<Box> Paper::box() const {
    std::vector<int> cuts;
    for (const Side& side : sides_) {
        const std::optional<Edge> edge = edge_of(side);
        if (!edge)
            return std::nullopt;
        cuts.push_back(edge->depth);
    }
    const Box box{cuts[0], cuts[2], sides_[0].length - cuts[0] - cuts[1],
                  sides_[2].length - cuts[2] - cuts[3]};
    return std::min(box.width, box.height) > 0 ? std::optional(box) : std::nullopt;
}

bool Paper::is_framed() const {
    const std::optional<Box> inside = box();
    if (!inside || 3.0 * inside->width * inside->height < 1.0 * sides_[0].length * sides_[2].length)
        return false;
    int straight = 0;
    bool has_frame = false;
    for (const Side& side : sides_) {
        const Edge edge = edge_of(side).value();
        if (edge.has_print)
            return false;
        straight += edge.is_straight ? 1 : 0;
        has_frame |= edge.is_straight && edge.depth > 0;
    }
    return has_frame && straight >= 3;
}

std::optional<double> Paper::skew() const {
    constexpr std::array signs{-1, 1, 1, -1};
    std::vector<double> angles;
    for (std::size_t side = 0; side < sides_.size(); ++side)
        if (const auto slope = edge_slope(sides_.at(side).lines, sides_.at(side).length))
            angles.push_back(signs.at(side) * std::atan(*slope) * 180 / std::numbers::pi);
    std::ranges::sort(angles);
    const auto pair =
        std::ranges::adjacent_find(angles, [](double a, double b) { return b - a < 0.2; });
    if (pair == angles.end())
        return std::nullopt;
    return std::round((pair[0] + pair[1]) * 50) / 100;
}

} // namespace clfilter
