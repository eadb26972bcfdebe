#pragma once

#include "codec/image_writer.hpp"

// A contact sheet: pictures in a grid, each above its label.

namespace clfilter {

struct Cell {
    std::string path; ///< Of a picture in sRGB.
    std::string label;
};

constexpr int most_sheet_columns = 64;
/// Unless the user asks for a number, more cells than these get no more columns.
constexpr std::size_t cells_for_most_columns = 64;

/// For a user who leaves them open.
int sheet_columns(std::size_t cells);
/// The side of the square that each picture must fit in, for a sheet of about 4096 pixels across.
int largest_cell(int columns);

/// Writes its one page, a row of cells at a time.
void draw_sheet(const std::vector<Cell>& cells, int columns, const Limits& limits,
                ImageWriter& writer, const Call& call);

} // namespace clfilter
