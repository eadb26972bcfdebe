#include "user_kernel/check/pace.hpp"

#include "user_kernel/check/responder.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

/// The bytes from one pixel to the next.
std::size_t pixel_step(const Storage& storage) {
    return size_of(storage.sample) * storage.samples_apart();
}

/// The first byte of the output that changes with some bytes of the input.
std::optional<std::size_t> first_change(Responder& responder, std::size_t begin,
                                        std::size_t count) {
    std::optional<std::size_t> first;
    // Items race under a range that is too large, which an even ground does not show.
    for (const auto& [ground, ink] : std::span(Responder::changes).subspan(1)) {
        Bytes input = responder.ground(ground);
        std::copy_n(&responder.ground(ink)[begin], count, &input[begin]);
        const Bytes output = responder.output_of(input);
        const std::size_t at =
            std::ranges::mismatch(output, responder.output_of_ground(ground)).in1 - output.begin();
        if (at < first.value_or(output.size()))
            first = at;
    }
    return first;
}

} // namespace

std::optional<Pace> measure_pace(Executor& executor, const Binding& binding, bool overruns) {
    const UserKernel& kernel = *binding.kernel;
    // Narrow, so that a pad is a large part of a row, and tall, so that one row is a small error.
    const PixelTrial trial(executor, binding, ImageSize{61, 347});
    const ImageSize told = trial.plan().in;
    Responder responder(executor, binding, trial);
    responder.give_room(kernel.input.value());
    if (overruns)
        responder.give_room(kernel.output.value());

    const std::size_t in_row = pixel_step(kernel.in) * told.width;
    const auto row_of = [&](int row, int rows) -> std::optional<double> {
        const auto first = first_change(responder, row * in_row, rows * in_row);
        if (!first)
            return std::nullopt;
        return static_cast<double>(*first) /
               static_cast<double>(pixel_step(kernel.out) * told.width);
    };
    // A kernel that enlarges, or is for fewer channels, reads only the start of its input.
    for (int far = 256; far >= 8; far /= 2) {
        const int near = far / 8;
        const auto late = row_of(far, near);
        const auto early = late ? row_of(near, near) : std::nullopt;
        // A window reaches as many columns as rows.
        if (late && early && *late != *early)
            return Pace{std::abs(*late - *early) / (far - near), told.width,
                        (far - *late) * told.width / (told.width + 1)};
    }
    return std::nullopt;
}

} // namespace clfilter
