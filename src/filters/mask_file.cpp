#include "filters/mask_file.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "filters/text_table.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace clfilter {
namespace {

/// A line, read as numbers with decimal commas.
struct CommaDecimals {
    int count = 0;
    bool are_fractions = true; ///< All are below 1.
    /// Whole numbers would not be written so: 0,05 or "0,5" or 0,5; or 0,5, 0,25.
    bool is_telling = false;
};

/// Nothing if it cannot be read so.
std::optional<CommaDecimals> as_comma_decimals(std::string_view line) {
    constexpr std::string_view wrapping = "\"; \t";
    const auto is_digits = [](std::string_view text) {
        return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
    };
    std::string_view bare = line.substr(line.find_first_not_of(wrapping));
    bare = bare.substr(0, bare.find_last_not_of(wrapping) + 1);
    const std::vector<std::string_view> cells = split(bare, ',');
    if (cells.size() % 2 != 0)
        return std::nullopt;
    CommaDecimals found{.is_telling = cells.size() == 2 && bare != line};
    for (std::size_t i = 0; i < cells.size(); i += 2, ++found.count) {
        std::string_view whole = trim(cells[i]);
        const std::string_view fraction = cells[i + 1].substr(0, cells[i + 1].find_first_of("eE"));
        found.is_telling |= whole != cells[i];
        if (whole.starts_with('-') || whole.starts_with('+'))
            whole.remove_prefix(1);
        if (!is_digits(whole) || !is_digits(fraction) || (whole.size() > 1 && whole[0] == '0'))
            return std::nullopt;
        found.are_fractions &= whole == "0";
        found.is_telling |= (fraction.size() > 1 && fraction[0] == '0') || fraction != cells[i + 1];
    }
    return found;
}

/// 0,25 on each line is one column or two. Only a square of plain whole numbers is beyond doubt.
void refuse_decimal_commas(const TextTable& file, const std::vector<TableLine>& lines) {
    const TableLine* first = nullptr;
    CommaDecimals all;
    for (const TableLine& line : lines) {
        if (line.text.find_first_of(",.") == std::string_view::npos)
            continue;
        const auto found = as_comma_decimals(line.text);
        if (!found)
            return;
        first = first ? first : &line;
        all = {std::max(all.count, found->count), all.are_fractions && found->are_fractions,
               all.is_telling || found->is_telling};
    }
    const bool is_square = std::ssize(lines) == 2 * std::ptrdiff_t{all.count};
    if (first && (all.is_telling || (all.are_fractions && (all.count == 1 || !is_square)) ||
                  (all.count == 1 && lines.size() > 2)))
        file.fail(*first, fmt::format("{} may have a decimal comma; write decimals with a point, "
                                      "as in 0.25, or put a space after each comma between numbers",
                                      quote(first->text)));
}

/// A spreadsheet leaves a cell empty where its user may mean 0. A mask that is square lacks none.
void refuse_empty_cells(const TextTable& file, const std::vector<TableLine>& lines, int columns) {
    constexpr std::string_view separators = ",; \t\"";
    const auto cells_in = [](std::string_view edge) {
        return std::ranges::count_if(edge, [](char c) { return c != ' ' && c != '"'; });
    };
    const auto cells_before = [&](const TableLine& line) {
        return cells_in(line.whole.substr(0, line.whole.find_first_not_of(separators)));
    };
    const auto fills_square = [&](const TableLine& line) {
        const auto after = cells_in(line.whole.substr(line.whole.find_last_not_of(separators) + 1));
        return columns < std::ssize(lines) &&
               cells_before(line) + columns + after >= std::ssize(lines);
    };
    for (const TableLine& line : lines)
        if (cells_before(line) != cells_before(lines[0]) || fills_square(line) ||
            contains(line.text, "\t\t"))
            file.fail(line, "a cell is empty, which may or may not stand for 0; fill it in, or "
                            "remove its separator");
}

/// The same for rows. Blank lines count only where they would make the mask square, or break the
/// even spacing of a column, whose empty cells have no separators.
void refuse_empty_rows(const TextTable& file, const std::vector<TableLine>& lines, int columns) {
    std::vector<TableLine> empty;
    bool is_doubtful = false;
    for (const TableLine& line : file.all_lines()) {
        if (!line.is_empty() || contains(line.whole, "#"))
            continue;
        const bool has_cells = line.whole.find_first_not_of(' ') != std::string_view::npos;
        const bool is_inside =
            line.number > lines.front().number && line.number < lines.back().number;
        // Without its first cell, a column of an odd length would lose its centre.
        const bool is_first_cell =
            columns == 1 && lines.size() % 2 == 0 && line.number + 1 == lines.front().number;
        if (has_cells || is_inside || is_first_cell)
            empty.push_back(line);
        is_doubtful |= (has_cells && is_inside) || is_first_cell;
    }
    const std::ptrdiff_t rows = std::ssize(lines);
    const bool fills_square = rows < columns && rows + std::ssize(empty) >= columns;
    const bool breaks_column =
        columns == 1 && std::ssize(empty) % (rows - 1) != 0 &&
        std::ranges::all_of(empty, [](const TableLine& line) { return line.text.empty(); });
    if (is_doubtful || fills_square || breaks_column)
        file.fail(empty.front(), "this row is empty, which may or may not stand for zeros; fill it "
                                 "with 0, or remove it");
}

} // namespace

WeightMask read_mask(const std::string& path) {
    const TextTable file = TextTable::load(path, mebibyte);
    const std::vector<TableLine> lines = file.lines();
    if (lines.empty())
        file.fail("it holds no numbers");
    refuse_decimal_commas(file, lines);
    WeightMask mask;
    for (const TableLine& line : lines) {
        const std::vector<double> row = file.numbers(line);
        if (mask.rows > 0 && std::ssize(row) != mask.columns())
            file.fail(line, fmt::format("this row has {}, but the first has {}",
                                        counted(row.size(), "number"), mask.columns()));
        for (const double weight : row)
            if (std::abs(weight) > largest_weight)
                file.fail(line, fmt::format("{} is past the limit of {} for a weight", weight,
                                            largest_weight));
        mask.weights.insert(mask.weights.end(), row.begin(), row.end());
        ++mask.rows;
    }
    if (mask.rows != mask.columns()) {
        refuse_empty_cells(file, lines, mask.columns());
        refuse_empty_rows(file, lines, mask.columns());
    }
    return mask;
}

} // namespace clfilter
