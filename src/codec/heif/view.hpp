#pragma once

#include "codec/heif/item.hpp"

namespace clfilter::heif {

struct Window {
    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;

    friend bool operator==(const Window&, const Window&) = default;
};

/// How a stored picture is shown: a window of it is mirrored, and then perhaps transposed.
struct View {
    Window window;
    bool mirrors_columns = false;
    bool mirrors_rows = false;
    bool swaps_axes = false;

    [[nodiscard]] int width() const { return swaps_axes ? window.height : window.width; }
    [[nodiscard]] int height() const { return swaps_axes ? window.width : window.height; }
    /// In EXIF's numbering.
    [[nodiscard]] int orientation() const;

    /// Each of these acts on the picture as it is shown so far.
    void transpose() { swaps_axes = !swaps_axes; }
    void swap_left_and_right() { (swaps_axes ? mirrors_rows : mirrors_columns) ^= true; }
    void swap_top_and_bottom() { (swaps_axes ? mirrors_columns : mirrors_rows) ^= true; }
    void crop(Window part);
    /// Turns and mirrors it back by as much as `other` does.
    void undo_turn_of(const View& other);
};

/// The item's crops, turns and mirrors, in their order.
std::vector<std::pair<std::string_view, std::string_view>> moves_of(const Item& item);
/// What those make of a picture of this size.
View view_of(const InputFile& file, const Item& item, int width, int height);

} // namespace clfilter::heif
