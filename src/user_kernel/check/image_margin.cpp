#include "user_kernel/check/image_margin.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clfilter {
namespace {

std::size_t texel_bytes(const TextureFormat& format) {
    return format.bytes() / format.width / format.height;
}

/// An output's margin is of a value that a kernel is unlikely to write, or to copy from an input's.
void enlarge(UserArgument& image) {
    const std::size_t row = texel_bytes(image.texture) * image.texture.width;
    const int rows = image.texture.height;
    image.texture.width += ImageMargin::width;
    image.texture.height += ImageMargin::width;
    image.size = image.texture.bytes();
    image.bytes.resize(row * rows);
    Bytes bytes(image.size, image.writable ? 0x3B : 0x3E);
    for (int y = 0; y < rows; ++y)
        std::copy_n(&image.bytes[y * row], row, &bytes[y * image.size / image.texture.height]);
    image.bytes = std::move(bytes);
}

} // namespace

std::optional<ImageMargin> ImageMargin::add(EntryPoint& entry, UserLaunch& launch) {
    std::optional<ImageSize> size;
    for (const UserArgument& argument : launch.arguments) {
        if (argument.kind != UserArgument::Kind::image)
            continue;
        const ImageSize own{argument.texture.width, argument.texture.height};
        if (size.value_or(own) != own)
            return std::nullopt;
        size = own;
    }
    if (!size)
        return std::nullopt;
    for (UserArgument& argument : launch.arguments)
        if (argument.kind == UserArgument::Kind::image)
            enlarge(argument);
    entry.text = std::make_shared<const std::string>(
        fmt::format("#undef get_image_width\n#define get_image_width(image) {0}\n"
                    "#undef get_image_height\n#define get_image_height(image) {1}\n"
                    "#undef get_image_dim\n#define get_image_dim(image) ((int2)({0}, {1}))\n{2}",
                    size->width, size->height, *entry.text));
    return ImageMargin(*size);
}

std::optional<Overrun> ImageMargin::overrun(const UserLaunch& launch,
                                            const RunResult& result) const {
    for (int index = 0; index < std::ssize(launch.arguments); ++index) {
        const UserArgument& image = launch.arguments[index];
        if (image.kind != UserArgument::Kind::image || !image.writable)
            continue;
        const std::size_t texel = texel_bytes(image.texture);
        std::size_t written = 0;
        for (int y = 0; y < image.texture.height; ++y) {
            for (int x = y < size_.height ? size_.width : 0; x < image.texture.width; ++x) {
                const std::size_t at = texel * (y * image.texture.width + x);
                written += std::ranges::equal(std::span(image.bytes).subspan(at, texel),
                                              std::span(result.memory[index]).subspan(at, texel))
                               ? 0
                               : 1;
            }
        }
        if (written > 0)
            return Overrun{index, {Side::after, written}};
    }
    return std::nullopt;
}

} // namespace clfilter
