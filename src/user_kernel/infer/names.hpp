#pragma once

#include <string>

namespace clfilter {

/// What a number stands for, going by its name.
enum class Role {
    unknown,
    width,
    height,
    extent, ///< Width and height together.
    channels,
    stride,
    count,
    side, ///< The width or the height, as M is in a matrix.
    frame,
    mask_side,
    mask_width,
    mask_height,
    mask_radius,
    mask_count,
    offset, ///< Of the input or the output in its buffer.
    group_width,
    tile_width,
    tile_height,
};

enum class Direction { unknown, in, out };

struct NameMeaning {
    Role role = Role::unknown;
    Direction direction = Direction::unknown;
    bool is_table = false; ///< As a pointer, it is named like a mask and not like a picture.
};

/// Splits `name` on case and `_`. A role needs every part to be known: `lineWidth` has none.
NameMeaning meaning_of(const std::string& name);

} // namespace clfilter
