#include "image/pixel_format.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <array>

namespace clfilter {

std::string PixelFormat::name() const {
    constexpr std::array layouts{"gray", "graya", "rgb", "rgba"};
    return fmt::format("{}{}{}", layouts.at(channels - 1), bits(),
                       sample == Sample::f32 || sample == Sample::f64 ? "f" : "");
}

const std::vector<PixelFormat>& pixel_formats() {
    static const std::vector<PixelFormat> all{{1, Sample::u8},  {2, Sample::u8},  {3, Sample::u8},
                                              {4, Sample::u8},  {1, Sample::u16}, {2, Sample::u16},
                                              {3, Sample::u16}, {4, Sample::u16}, {1, Sample::f32},
                                              {2, Sample::f32}, {3, Sample::f32}, {4, Sample::f32}};
    return all;
}

std::optional<PixelFormat> pixel_format_named(std::string_view name) {
    for (const PixelFormat format : pixel_formats())
        if (format.name() == american(name))
            return format;
    return std::nullopt;
}

std::string Extent::name() const {
    return fmt::format("{}x{} {}", width, height, format.name());
}

} // namespace clfilter
