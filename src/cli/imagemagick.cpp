#include "cli/imagemagick.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "filters/catalog.hpp"

#include <fmt/core.h>

namespace clfilter {
namespace {

/// From a geometry: 50%, 800, x600, or 800x600 and one of ! ^ >.
std::string resize_settings(std::string geometry) {
    const char mark = geometry.empty() ? ' ' : geometry.back();
    if (mark == '!' || mark == '^' || mark == '>')
        geometry.pop_back();
    const std::string limit = mark == '>' ? ":enlarge=no" : "";
    if (const auto size = parse_size(geometry))
        return mark == '!' ? fmt::format("{}:{}", size->first, size->second)
                           : (mark == '^' ? "cover=" : "fit=") + geometry + limit;
    if (geometry.starts_with('x'))
        return "height=" + geometry.substr(1) + limit;
    return geometry.substr(0, geometry.find('x')) + limit;
}

/// Empty for an option that is not known here, or takes no value.
std::string with_value(std::string_view name, const std::string& value) {
    const std::string after_x = value.substr(value.find('x') + 1);
    if (name == "resize" || name == "scale" || name == "thumbnail" || name == "geometry")
        return "resize:" + resize_settings(value);
    if (name == "blur" || name == "gaussian-blur")
        return "gaussian:" + after_x;
    if (name == "sharpen" || name == "unsharp")
        return "unsharp:" + after_x.substr(0, after_x.find('+'));
    if (name == "crop")
        return "crop:" + value;
    if (name == "extent")
        return "pad:size=" + value;
    if (name == "border")
        return "pad:" + value.substr(0, value.find('x'));
    if (name == "colorspace")
        return american(lower_case(value)) == "gray" ? "gray" : value == "RGB" ? "linear" : "srgb";
    if (name == "deskew")
        return "deskew";
    return "";
}

} // namespace

std::optional<Translation> from_imagemagick(const std::string& option, const std::string& next) {
    constexpr std::pair<std::string_view, std::string_view> plain[] = {
        {"negate", "-f invert"},
        {"flop", "-f flip"},
        {"flip", "-f flip:vertical"},
        {"normalize", "-f autocontrast"},
        {"monochrome", "-f threshold:otsu"},
        {"interlace", "--progressive"},
        {"auto-orient", "not needed: pictures are always set upright"}};
    if (option.size() < 4 || option[0] != '-')
        return std::nullopt;
    const std::string name = option.substr(option[1] == '-' ? 2 : 1);
    for (const auto& [theirs, ours] : plain)
        if (name == theirs)
            return Translation{option, std::string(ours)};
    const bool has_value =
        !next.empty() && !has_image_extension(next) && (!next.starts_with('-') || parse_real(next));
    if (const std::string filter = has_value ? with_value(name, next) : ""; !filter.empty())
        return Translation{option + " " + next, "-f " + shell_word(filter)};
    if (!find_filter(name) || name == "depth")
        return std::nullopt;
    return has_value && parse_real(next.substr(0, next.find('%')))
               ? Translation{option + " " + next, "-f " + name + ":" + next}
               : Translation{option, "-f " + name};
}

} // namespace clfilter
