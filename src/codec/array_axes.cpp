#include "codec/array_axes.hpp"

#include "base/controls.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <climits>

namespace clfilter {
namespace {

/// The axes of the source, and a place for the samples.
std::vector<ArrayAxis> source_axes(const Page& page, const Stack& stack) {
    std::string order = page.metadata.array_order;
    if (std::ranges::count(order, 'p') != std::ssize(stack.parts)) {
        std::erase(order, 'p');
        order.insert(0, stack.parts.size(), 'p');
    }
    if (!contains(order, "y"))
        order += "yx";
    if (order.find_first_of("s1") == std::string::npos)
        order += 's';
    std::vector<ArrayAxis> axes;
    auto part = stack.parts.begin();
    for (const char role : order) {
        if (role == 'p' && !part->is_dropped())
            axes.push_back({{part->letter, part->size()}});
        part += role == 'p' ? 1 : 0;
        if (role == 'y' || role == 'x')
            axes.push_back({{role, role == 'y' ? page.extent.height : page.extent.width}, role});
        if (role == '1' || (role == 's' && page.samples() > 1))
            axes.push_back(
                {{page.extent.format.channels > 1 && !page.metadata.tiff.bands ? 's' : 'c',
                  page.samples()},
                 's'});
    }
    return axes;
}

} // namespace

std::vector<ArrayAxis> array_axes(const Page& page, bool counts_files) {
    const std::optional<Joining>& joining = page.metadata.joining;
    const bool has_stack = page.metadata.stack && (!joining || joining->are_alike);
    std::vector<ArrayAxis> axes = source_axes(page, has_stack ? *page.metadata.stack : Stack());
    const auto first = std::ranges::find(axes, 'p', &ArrayAxis::role);
    if (first == axes.end() && (page.count != 1 || joining))
        axes.insert(axes.begin(), {{.size = page.count}});
    else if (joining && counts_files && first->letter != 'n')
        axes.insert(axes.begin(), {Axis{'n', joining->files}});
    else if (joining)
        first->size *= joining->files;
    int rank = 0;
    for (ArrayAxis& axis : axes)
        axis.rank = axis.role == 'p' ? rank++ : 0;
    return axes;
}

std::vector<ArrayAxis> array_axes(const Page& page, const std::string& letters,
                                  const AtomicFile& file) {
    if (letters.empty())
        return array_axes(page);
    std::vector<ArrayAxis> left = array_axes(page);
    const auto spare_letters = std::ranges::count_if(letters, [&](char letter) {
        return contains("ntz", {&letter, 1}) &&
               std::ranges::count(left, letter, &Axis::letter) == 0;
    });
    if (contains(letters, "n") &&
        spare_letters > std::ranges::count(left, Axis::unnamed, &Axis::letter))
        left = array_axes(page, true);

    // A letter takes the axis of its name if there is one, and else one that may be meant.
    std::vector<std::optional<ArrayAxis>> found(letters.size());
    const auto take = [&](auto matches) {
        for (std::size_t i = 0; i < letters.size(); ++i) {
            const auto axis = std::ranges::find_if(left, std::bind_front(matches, letters[i]));
            if (!found[i] && axis != left.end()) {
                found[i] = *axis;
                left.erase(axis);
            }
        }
    };
    take([](char letter, const ArrayAxis& axis) { return axis.letter == letter; });
    take([](char letter, const ArrayAxis& axis) {
        return letter == 'c' || letter == 's' ? axis.role == 's' : axis.letter == Axis::unnamed;
    });
    take([](char letter, const ArrayAxis& axis) {
        return letter == 'c' && axis.letter == Axis::unnamed;
    });
    for (const ArrayAxis& axis : left)
        if (axis.size != 1)
            file.fail(fmt::format("{} {} has no place for {}", Control::out_axes, letters,
                                  axis.role == 's' ? "the channels, as c"
                                  : axis.letter == Axis::unnamed
                                      ? "the pages, as n"
                                      : fmt::format("the axis {}", axis.letter)));
    std::vector<ArrayAxis> axes;
    axes.reserve(letters.size());
    for (std::size_t i = 0; i < letters.size(); ++i)
        axes.push_back(found[i].value_or(ArrayAxis{{letters[i]}, 'p', INT_MAX}));
    return axes;
}

} // namespace clfilter
