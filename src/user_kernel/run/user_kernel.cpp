#include "user_kernel/run/user_kernel.hpp"

#include "base/text.hpp"
#include "user_kernel/run/host_pixels.hpp"

#include <fmt/core.h>

namespace clfilter {

PixelLaunch UserKernel::launch_for(ImageSize size, Border border) const {
    PixelLaunch result = values_for(size, border, real_white);
    std::vector<UserArgument>& arguments = result.launch.arguments;
    const auto make_room = [&](int index, const Storage& storage, ImageSize told, Pad around,
                               const std::vector<int>& planes) {
        UserArgument room = pixel_argument(arguments[index].name, storage, told, around);
        room.writable = arguments[index].writable;
        room.planes = planes;
        for (const int plane : planes)
            arguments[plane].size = room.size / planes.size();
        arguments[index] = std::move(room);
    };
    if (input)
        make_room(*input, in, result.in, pad, input_planes);
    if (output && !in_place())
        make_room(*output, out, result.out, {}, output_planes);
    for (const NamedArgument& other : named) {
        if (other.is_array)
            arguments[other.index].size = other.bytes.value_or(arguments[other.index].size);
        else
            make_room(other.index, other.storage,
                      other.is_new ? result.out : other.size.value_or(result.in), pad_of(other),
                      {});
    }
    return result;
}

std::string under_guess(const std::string& guess, const std::string& fault) {
    return guess.empty() ? fault
                         : fmt::format("under clfilter's guess {}, {}", quote(guess), fault);
}

} // namespace clfilter
