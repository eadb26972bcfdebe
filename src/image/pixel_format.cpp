#include "image/pixel_format.hpp"

#include <fmt/core.h>

#include <array>

namespace clfilter {

std::string PixelFormat::name() const {
    constexpr std::array layouts{"gray", "graya", "rgb", "rgba"};
    return fmt::format("{}{}", layouts.at(channels - 1), depth);
}

const std::vector<PixelFormat>& pixel_formats() {
    static const std::vector<PixelFormat> all{{1, 8},  {2, 8},  {3, 8},  {4, 8},
                                              {1, 16}, {2, 16}, {3, 16}, {4, 16}};
    return all;
}

std::optional<PixelFormat> pixel_format_named(std::string_view name) {
    for (const PixelFormat format : pixel_formats())
        if (format.name() == name)
            return format;
    return std::nullopt;
}

std::string Extent::name() const {
    return fmt::format("{}x{} {}", width, height, format.name());
}

} // namespace clfilter
