#include "cli/csv.hpp"

#include "base/text.hpp"

namespace clfilter {

std::string csv_text(std::string_view text) {
    const std::string_view start = trim(text).substr(0, 1);
    const bool formula = start.find_first_of("=+-@'") == 0;
    const bool number = !text.empty() &&
                        text.find_first_not_of("0123456789.,:/-+eE%$() ") == std::string_view::npos;
    std::string cell = formula || number ? "\"'" : "\"";
    for (const char c : printable(text))
        cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

} // namespace clfilter
