#include "base/numbers.hpp"

#include <charconv>
#include <cmath>

namespace clfilter {
namespace {

template <typename T>
std::optional<T> parse(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    T value{};
    const char* end = text.data() + text.size();
    const auto [stop, status] = std::from_chars(text.data(), end, value);
    if (status != std::errc{} || stop != end)
        return std::nullopt;
    return value;
}

} // namespace

std::optional<std::int64_t> parse_integer(std::string_view text) {
    return parse<std::int64_t>(text);
}

std::optional<double> parse_real(std::string_view text) {
    const auto value = parse<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::pair<int, int>> parse_size(std::string_view text) {
    const std::size_t cross = text.find_first_of("xX");
    if (cross == std::string_view::npos)
        return std::nullopt;
    const auto width = parse<int>(text.substr(0, cross));
    const auto height = parse<int>(text.substr(cross + 1));
    if (!width || !height || *width < 1 || *height < 1)
        return std::nullopt;
    return std::pair{*width, *height};
}

} // namespace clfilter
