#include "cli/markup.hpp"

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

std::string xml_text(std::string_view text) {
    static const std::pair<std::string_view, std::string_view> escapes[] = {
        {"&", "&amp;"},
        {"<", "&lt;"},
        {">", "&gt;"},
        {"\"", "&quot;"},
        {"\n", "&#10;"},
        {"\xEF\xBF\xBE", "\\uFFFE"}, // XML has no way to hold these two.
        {"\xEF\xBF\xBF", "\\uFFFF"}};
    std::string result = printable_lines(text);
    for (const auto& [from, to] : escapes)
        for (std::size_t at = 0; (at = result.find(from, at)) != std::string::npos; at += to.size())
            result.replace(at, from.size(), to);
    return result;
}

} // namespace clfilter
