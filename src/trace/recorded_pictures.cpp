#include "trace/recorded_pictures.hpp"

#include <cmath>

namespace clfilter {
namespace {

/// The whole numbers above 0 among the arguments that are named for `role`.
std::vector<std::uint64_t> numbers_for(Role role, const layer::RecordedLaunch& launch,
                                       const BuiltKernel& kernel) {
    std::vector<std::uint64_t> numbers;
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        const KernelParameter& parameter = kernel.parameters[i];
        const Scalar type = parameter.element.scalar;
        if (const Bytes& bytes = launch.arguments[i].bytes;
            parameter.kind == UserArgument::Kind::value && !is_real(type) &&
            bytes.size() == size_of(type) && meaning_of(parameter.name()).role == role &&
            scalar_at(bytes, 0, type) > 0 && scalar_at(bytes, 0, type) <= longest_side)
            numbers.push_back(static_cast<std::uint64_t>(scalar_at(bytes, 0, type)));
    }
    return numbers;
}

} // namespace

std::optional<PictureShape> picture_in(const layer::RecordedLaunch& launch,
                                       const BuiltKernel& kernel, std::size_t index,
                                       const ElementType& element) {
    const layer::RecordedArgument& argument = launch.arguments[index];
    if (const TextureFormat& texture = argument.texture; texture.stated)
        return PictureShape{
            static_cast<std::uint64_t>(texture.width), static_cast<std::uint64_t>(texture.height),
            static_cast<std::uint64_t>(texture.channels),
            std::ranges::find(channel_orders, texture.stated->order, &ChannelOrder::code)->name};
    auto widths = numbers_for(Role::width, launch, kernel);
    auto heights = numbers_for(Role::height, launch, kernel);
    if (launch.range.dimensions == 2) {
        const int across = kernel.usage.rows_first.value_or(false) ? 1 : 0;
        widths.push_back(launch.range.global.at(across));
        heights.push_back(launch.range.global.at(1 - across));
    }
    const auto pitches = numbers_for(Role::stride, launch, kernel);
    const std::uint64_t samples = argument.bytes.size() / element.size() * element.values;
    // A buffer from a pool may be longer than its picture, which then shows only in a pitch.
    for (const bool is_exact : {true, false})
        for (const std::uint64_t width : widths)
            for (const std::uint64_t height : heights)
                for (const std::uint64_t channels : {4, 3, 1})
                    if (PictureShape picture{width, height, channels};
                        width > 1 && height > 1 && channels % element.values == 0 &&
                        (is_exact
                             ? picture.samples() == samples
                             : picture.samples() < samples && 2 * picture.samples() > samples &&
                                   std::ranges::count(pitches, width * channels *
                                                                   size_of(element.scalar)) > 0))
                        return picture;
    return std::nullopt;
}

std::optional<Image> draw_picture(const PictureShape& picture, const NumberArray& array) {
    if (std::max(picture.width, picture.height) > longest_side)
        return std::nullopt;
    double least = 0;
    double largest = array.type == Scalar::u8 ? 255 : 1;
    const auto number_at = [&](std::size_t at) {
        return static_cast<double>(scalar_at(array.bytes, at, array.type));
    };
    for (std::size_t at = 0; array.type != Scalar::u8 && at < picture.samples(); ++at) {
        if (const double number = number_at(at); std::isfinite(number)) {
            least = std::min(least, number);
            largest = std::max(largest, number);
        }
    }
    // Alpha is left out, since a fourth sample that nothing sets would hide the rest.
    const int channels = picture.channels == 1 ? 1 : 3;
    Image image({static_cast<int>(picture.width),
                 static_cast<int>(picture.height),
                 {channels, Sample::u8}});
    for (int c = 0; c < channels && c < static_cast<int>(picture.channels); ++c) {
        const std::size_t place = picture.order.size() == 4 ? picture.order.find("rgb"[c]) : c;
        for (std::size_t at = 0; at < picture.width * picture.height; ++at) {
            const double share =
                (number_at(at * picture.channels + place) - least) / (largest - least);
            image.bytes()[at * channels + c] =
                share > 0 ? static_cast<std::uint8_t>(std::lround(255 * std::min(share, 1.0))) : 0;
        }
    }
    return image;
}

} // namespace clfilter
