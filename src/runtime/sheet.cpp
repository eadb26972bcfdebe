#include "runtime/sheet.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "codec/image_reader.hpp"
#include "image/convert.hpp"
#include "image/draw.hpp"
#include "image/lettering.hpp"

#include <cmath>

namespace clfilter {
namespace {

constexpr int sheet_width = 4096;
constexpr int narrowest_cell = 128; ///< Room for a short label.
constexpr int gap = 12;
constexpr PixelFormat drawn_format{4, Sample::u8};

/// Not quite white, so that a white page shows its edges.
Image blank_band(int width, int height) {
    constexpr std::uint8_t paper = 232;
    Image band({width, height, drawn_format});
    for (std::size_t at = 0; at < band.bytes().size(); ++at)
        band.bytes()[at] = at % 4 == 3 ? 255 : paper;
    return band;
}

} // namespace

int sheet_columns(std::size_t cells) {
    const auto count = static_cast<int>(std::clamp<std::size_t>(cells, 1, cells_for_most_columns));
    return count <= 3 ? count : static_cast<int>(std::ceil(std::sqrt(count)));
}

int largest_cell(int columns) {
    return std::max((sheet_width - gap) / columns - gap, narrowest_cell);
}

void draw_sheet(const std::vector<Cell>& cells, int columns, const Limits& limits,
                ImageWriter& writer, const Call& call) {
    columns = static_cast<int>(std::min<std::size_t>(columns, cells.size()));
    int cell_width = narrowest_cell;
    std::vector<int> heights(divide_up<std::size_t>(cells.size(), columns));
    for (std::size_t i = 0; i < cells.size(); ++i) {
        Reporter silent;
        const Extent extent = ImageReader(cells[i].path, {}, silent).extent();
        cell_width = std::max(cell_width, extent.width);
        heights[i / columns] = std::max(heights[i / columns], extent.height);
    }
    const Lettering style{.size = std::clamp(cell_width / 20.0, 13.0, 48.0),
                          .width = cell_width,
                          .is_one_line = true};
    const int below = static_cast<int>(2 * style.size) + gap;
    std::int64_t height = gap;
    for (const int each : heights)
        height += each + below;
    if (height > longest_side)
        writer.file().fail(fmt::format("a sheet of {} would be higher than the limit of {} pixels",
                                       counted(cells.size(), "picture"), longest_side),
                           "give it more columns");
    const Extent sheet{
        gap + columns * (cell_width + gap), static_cast<int>(height), {3, Sample::u8}};
    const std::size_t band_bytes =
        sheet.with(drawn_format).row_bytes() * (std::ranges::max(heights) + below + gap);
    limits.check_memory(printable(writer.file().path()), 3 * band_bytes + writer.memory(sheet, {}));

    writer.begin_page(sheet, {});
    for (std::size_t row = 0; row < heights.size(); ++row) {
        call.throw_if_cancelled();
        const int top = row == 0 ? gap : 0;
        Image band = blank_band(sheet.width, top + heights[row] + below);
        for (int column = 0; column < columns && row * columns + column < cells.size(); ++column) {
            const Cell& cell = cells[row * columns + column];
            const auto put = [&](const Image& image, int y) {
                draw(band, image,
                     gap + column * (cell_width + gap) + (cell_width - image.width()) / 2, y, true);
            };
            const Image picture = converted(load_image(cell.path), drawn_format);
            put(picture, top + heights[row] - picture.height());
            const Letters label = draw_letters(cell.label, style);
            put(label.picture, top + heights[row] + gap / 3);
            if (label.lacks_font)
                call.reporter.warning(fmt::format(
                    "no installed font has all the characters of the label {}", quote(cell.label)));
        }
        writer.write(converted(band, sheet.format).rows());
    }
    writer.end_page();
}

} // namespace clfilter
