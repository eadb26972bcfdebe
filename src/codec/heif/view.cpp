#include "codec/heif/view.hpp"

#include <array>
#include <cmath>

namespace clfilter::heif {
namespace {

/// A `clap` gives a size, and how far its centre lies from the picture's.
Window clean_aperture(const InputFile& file, BoxReader clap, int width, int height) {
    std::array<double, 4> values{};
    for (double& value : values) {
        value = clap.signed_number(4);
        value /= clap.number(4);
    }
    const auto cut = [&](double length, double offset, int whole) {
        const double first = std::floor(offset + (whole - length) / 2);
        const double start = std::max(first, 0.0);
        const double end = std::min<double>(first + std::round(length), whole);
        if (!std::isfinite(first) || end <= start)
            fail_damaged(file, "its crop lies outside the picture");
        return std::pair(static_cast<int>(start), static_cast<int>(end - start));
    };
    const auto [left, columns] = cut(values[0], values[2], width);
    const auto [top, rows] = cut(values[1], values[3], height);
    return {left, top, columns, rows};
}

} // namespace

int View::orientation() const {
    constexpr std::array numbers{1, 2, 4, 3, 5, 8, 6, 7};
    return numbers.at((mirrors_columns ? 1 : 0) + (mirrors_rows ? 2 : 0) + (swaps_axes ? 4 : 0));
}

void View::crop(Window part) {
    if (swaps_axes)
        part = {part.top, part.left, part.height, part.width};
    window = {window.left + (mirrors_columns ? window.width - part.left - part.width : part.left),
              window.top + (mirrors_rows ? window.height - part.top - part.height : part.top),
              part.width, part.height};
}

void View::undo_turn_of(const View& other) {
    if (other.swaps_axes)
        transpose();
    if (other.mirrors_columns)
        swap_left_and_right();
    if (other.mirrors_rows)
        swap_top_and_bottom();
}

std::vector<std::pair<std::string_view, std::string_view>> moves_of(const Item& item) {
    std::vector<std::pair<std::string_view, std::string_view>> moves;
    for (const Property& each : item.properties)
        if (is_among(each.type, {"clap", "imir"}) ||
            (each.type == "irot" && (big_endian(each.body, 0, 1) & 3) != 0))
            moves.emplace_back(each.type, each.body);
    return moves;
}

View view_of(const InputFile& file, const Item& item, int width, int height) {
    View view{{0, 0, width, height}};
    for (const auto& [type, body] : moves_of(item)) {
        BoxReader fields(file, {type, body});
        if (type == "clap") {
            view.crop(clean_aperture(file, fields, view.width(), view.height()));
        } else if (type == "irot") {
            for (std::uint32_t quarters = fields.number(1) & 3; quarters > 0; --quarters) {
                view.transpose(); // With the next, a quarter turn anticlockwise.
                view.swap_top_and_bottom();
            }
        } else if ((fields.number(1) & 1) != 0) {
            view.swap_left_and_right();
        } else {
            view.swap_top_and_bottom();
        }
    }
    return view;
}

} // namespace clfilter::heif
