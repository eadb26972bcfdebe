#include "codec/taken_stack.hpp"

#include "base/controls.hpp"
#include "base/text.hpp"
#include "codec/tiff_tags/descriptions.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Gives the user's letters to a file that is no array.
void name_axes(TakenStack& taken, const InputFile& file, const RowReader& reader,
               const std::string& letters) {
    const PixelFormat format = reader.extent().format;
    const Metadata& metadata = reader.metadata();
    const bool has_samples = format.channels + metadata.bands > 1 && !metadata.has_palette;
    std::vector<Stack::Part>& parts = taken.stack.parts;
    const std::optional<PageOrder> order = page_order(letters, has_samples);
    if (!order || (!parts.empty() && order->pages.size() != parts.size()))
        file.fail(fmt::format("{} {} does not suit it: its pages lie along {}, and each has y, x{}",
                              Control::axes, letters, taken.stack.in_words(),
                              has_samples ? " and several samples, under c or s" : " and no more"));
    if (order->samples == 'c' && format.channels > 1 && !metadata.tiff.bands)
        file.fail(fmt::format("{} {} does not suit it: its channels are colours or alpha, under s",
                              Control::axes, letters));
    parts.resize(order->pages.size());
    for (std::size_t i = 0; i < parts.size(); ++i)
        parts[i].letter = order->pages[i];
    taken.order = std::string(parts.size(), 'p') + (order->is_planar ? "syx" : "yx");
}

} // namespace

TakenStack taken_stack(const InputFile& file, const FileFormat& format, const RowReader& reader,
                       const ReadOptions& options) {
    TakenStack taken;
    Stack& stack = taken.stack;
    for (const Axis axis : reader.page_axes())
        stack.parts.push_back({axis});
    if (stack.parts.empty() && reader.pages() > 1)
        stack.parts.push_back({{.size = reader.pages()}});
    stack.is_animation = reader.is_animation();
    stack.elsewhere = axes_elsewhere(reader.metadata().tiff);
    if (!options.axes.empty() && !format.is_array)
        name_axes(taken, file, reader, options.axes);

    const bool is_grey = reader.extent().format.channels == 1;
    const int bands = reader.metadata().bands;
    for (const AxisChoice& choice : options.choices) {
        if (contains(stack.elsewhere, {&choice.letter, 1}))
            file.fail(
                fmt::format("{} cannot reach along {}, which goes on in the other files of its set",
                            Control::select, choice.letter),
                "name only the files that you want");
        const bool is_of_pixels =
            choice.letter == 'c' && !stack.find('c') && (bands > 0 || !is_grey);
        if (is_of_pixels && !is_grey)
            file.fail(fmt::format("{} c needs bands or pages, and its channels are colours",
                                  Control::select),
                      "channel:N takes one of them");
        Stack::Part* part = nullptr;
        if (const auto found = stack.find_or_sole(choice.letter); found && !is_of_pixels)
            part = &stack.parts[*found];
        const int size = part ? part->whole.size : is_of_pixels ? bands + 1 : 1;
        const std::optional<std::vector<int>> places = choice.places(size);
        if (!places && (part || is_of_pixels))
            file.fail(fmt::format("{} goes beyond its axis {}, whose last is {}", Control::select,
                                  choice.letter, size));
        if (!places || (part && !part->taken.empty()))
            file.fail(fmt::format("{} finds no axis {}: its pages lie along {}", Control::select,
                                  choice.letter, stack.in_words()),
                      fmt::format("{} names them", Control::axes));
        const bool is_in_order = std::ranges::is_sorted(*places);
        if (part && !is_in_order)
            file.fail(fmt::format(
                "{} keeps pages in their order, so give the places along {} in that order",
                Control::select, choice.letter));
        if (part)
            part->taken = *places;
        else if (is_of_pixels && (std::ssize(*places) < size || !is_in_order))
            taken.bands = *places;
    }
    return taken;
}

} // namespace clfilter
