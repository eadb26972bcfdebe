#include "filters/paper.hpp"

#include <algorithm>

namespace clfilter {
namespace {

struct PaperEdge {
    int depth = 0;
    bool is_straight = false;
    bool is_clean = false; ///< No line meets anything bright well before it.
};

/// `length` is that of the lines whose `depths` these are.
std::optional<PaperEdge> paper_edge(std::span<const int> given, int length) {
    std::vector<int> depths(given.begin(), given.end());
    std::erase(depths, length);
    if (depths.empty())
        return std::nullopt;
    std::ranges::sort(depths);
    // What a fifth of a degree leaves between the middle of an edge and its end.
    const int slack = 2 + static_cast<int>(depths.size() / 500);
    const int median = depths[depths.size() / 2];
    const auto first = std::ranges::lower_bound(depths, median - slack);
    const auto end = std::ranges::upper_bound(depths, median + slack);
    if (2 * (end - first) < std::ssize(depths))
        return PaperEdge{depths.front()};
    return PaperEdge{median == 0 ? 0 : *(end - 1), true, depths.front() >= median - slack};
}

} // namespace

std::optional<Paper> find_paper(std::span<const int> depths, const Extent& page) {
    const std::size_t rows = page.height;
    const std::size_t columns = page.width;
    const std::array edges{paper_edge(depths.subspan(0, rows), page.width),
                           paper_edge(depths.subspan(rows, rows), page.width),
                           paper_edge(depths.subspan(2 * rows, columns), page.height),
                           paper_edge(depths.subspan(2 * rows + columns), page.height)};
    Paper paper{.is_plainly_framed = true};
    std::vector<int> cuts;
    for (const std::optional<PaperEdge>& edge : edges) {
        if (!edge)
            return std::nullopt;
        cuts.push_back(edge->depth);
        paper.is_plainly_framed &= edge->depth > 0 && edge->is_straight && edge->is_clean;
    }
    paper.box = {cuts[0], cuts[2], page.width - cuts[0] - cuts[1], page.height - cuts[2] - cuts[3]};
    if (std::min(paper.box.width, paper.box.height) < 1)
        return std::nullopt;
    paper.is_plainly_framed &=
        3.0 * paper.box.width * paper.box.height > 1.0 * page.width * page.height;
    return paper;
}

} // namespace clfilter
