#include "device_codec/jpeg/frame.hpp"

#include "base/sizes.hpp"

namespace clfilter::device_jpeg {
namespace {

/// At the worst, their bits can still be counted in 32 bits.
constexpr std::int64_t most_blocks = 2'500'000;
/// A run of pixels that hangs over a row's end stays within this.
constexpr int row_alignment = 64;

} // namespace

std::optional<Subsampling> subsampling_of(const JpegCoding& coding) {
    const JpegCoding::Component& luma = coding.components.front();
    const JpegCoding::Component& chroma = coding.components.back();
    const Subsampling factors{luma.across / chroma.across, luma.down / chroma.down};
    int slots = luma.across * luma.down;
    for (const auto& component : std::span(coding.components).subspan(1)) {
        if (component.across * factors.across != luma.across ||
            component.down * factors.down != luma.down)
            return std::nullopt;
        slots += component.across * component.down;
    }
    const std::int64_t blocks = std::int64_t{slots} *
                                divide_up(coding.extent.width, 8 * luma.across) *
                                divide_up(coding.extent.height, 8 * luma.down);
    // A run of pixels must be whole chroma samples.
    if (factors.across == 3 || slots > MOST_SLOTS || blocks > most_blocks)
        return std::nullopt;
    return factors;
}

Frame frame_of(const JpegCoding& coding, int shrinking) {
    const JpegCoding::Component& luma = coding.components.front();
    Frame frame{};
    frame.mcus_across = divide_up(coding.extent.width, 8 * luma.across);
    frame.mcus_down = divide_up(coding.extent.height, 8 * luma.down);
    for (const auto& component : coding.components)
        frame.slot_count += component.across * component.down;
    frame.blocks = frame.mcus_across * frame.mcus_down * frame.slot_count;

    int start = HEAD_BYTES;
    int slot = 0;
    for (int c = 0; c < std::ssize(coding.components); ++c) {
        const JpegCoding::Component& given = coding.components[c];
        Component& component = frame.components[c];
        // As in libjpeg, chroma is shrunk less where that saves enlarging it afterwards.
        int side = 8 / shrinking;
        while (side < 8 && luma.across * 8 / shrinking % (given.across * side * 2) == 0 &&
               luma.down * 8 / shrinking % (given.down * side * 2) == 0)
            side *= 2;
        component = {.across = given.across,
                     .down = given.down,
                     .side = side,
                     .width = divide_up(coding.extent.width * given.across * side, luma.across * 8),
                     .height = divide_up(coding.extent.height * given.down * side, luma.down * 8),
                     .start = start,
                     .pitch = round_up(frame.mcus_across * given.across * side, row_alignment)};
        std::ranges::copy(given.steps, component.steps);
        start += component.pitch * frame.mcus_down * given.down * side;
        const int count = given.across * given.down;
        for (int k = 0; k < count; ++k, ++slot) {
            frame.slots[slot] = {c, k % given.across, k / given.across,
                                 k > 0 ? 1 : frame.slot_count - count + 1};
            frame.slot_components |= c << 2 * slot;
        }
    }
    return frame;
}

ArrayExtent samples_extent(const Frame& frame) {
    const Component& last = frame.components[frame.slots[frame.slot_count - 1].component];
    const int end = last.start + last.pitch * frame.mcus_down * last.down * last.side;
    return {Scalar::u8, static_cast<std::size_t>(end + row_alignment)};
}

KernelCall per_block_call(const Graph& graph, const char* name, int blocks) {
    return {
        .name = name, .columns = blocks, .tile = graph.tuned(Tile{1024, 1}, Tile{1, 1, {128, 1}})};
}

Array add_running_sums(Graph& graph, const Array& values, int count, int lanes) {
    const int group = graph.tuned(1, 256);
    KernelCall call{.name = "jpeg/running_sums",
                    .defines = {lanes == 1 ? "SUM=uint" : "SUM=uint" + std::to_string(lanes)},
                    .columns = count,
                    .tile = {1, 1, {group, 1}},
                    .rounds = 2};
    call.define("GROUP", group);
    call.give_each_group(SUM_CHUNK);
    const std::size_t sums = count + 1 + divide_up<int>(count, SUM_CHUNK);
    return graph.add_array({.call = call,
                            .inputs = {{"values", values}},
                            .constants = {{"count", count}},
                            .output = ArrayExtent{Scalar::u32, sums * lanes}});
}

} // namespace clfilter::device_jpeg
