#pragma once

#include "user_kernel/check/guarded_run.hpp"
#include "user_kernel/run/binding.hpp"

namespace clfilter {

/// Which pixels of its output a kernel writes.
struct Coverage {
    std::vector<bool> written; ///< In reading order.
    int count = 0;
    bool reaches_blue = false;
    bool fills_blue = false; ///< It writes that of every pixel, if there is any.
    /// The unwritten columns and rows on each side.
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
    bool rectangular = false;
    bool is_patchy = false;   ///< It writes the blue of only some of the pixels that it writes.
    bool reads_start = false; ///< What it writes depends on what the output held.
    ImageSize size;           ///< Of the output.

    [[nodiscard]] bool is_full() const { return count == size.pixels(); }
    /// On the right and below, a picture that `is_enlarged` has lost some of it.
    [[nodiscard]] bool has_border(int width, bool is_enlarged) const {
        return left == width && top == width &&
               (is_enlarged ? std::max(right, bottom) <= width : right == width && bottom == width);
    }
    /// Whether it leaves more at the right or below than an uneven window would explain.
    [[nodiscard]] bool stops_short() const {
        return right - left > 2 || bottom - top > 2 || is_patchy;
    }
    /// Whether it writes about as far to the right and down as to the left and up.
    [[nodiscard]] bool is_balanced() const {
        return right - left <= size.width / 8 && bottom - top <= size.height / 8;
    }
};

enum class TrialSize { small, medium, large };

enum class Pattern { noise, same_rows, same_columns, flat, patches, extremes, black, white };

/// Guarded runs of a bound kernel over small opaque pictures of one size. Its named pictures are
/// the input again, and its named buffers are zeros.
class PixelTrial {
public:
    PixelTrial(Executor& executor, const Binding& binding, ImageSize size);
    /// At the wide size of `sizes_for`.
    PixelTrial(Executor& executor, const Binding& binding, TrialSize least = TrialSize::small)
        : PixelTrial(executor, binding, sizes_for(binding, least)[0]) {}

    /// A wide size and a tall one, each `least` or more, on which the range is not empty. No
    /// side is a multiple of 2 or 3, so that a wrong number of channels shows.
    static std::vector<ImageSize> sizes_for(const Binding& binding,
                                            TrialSize least = TrialSize::small);
    /// One four times as wide as `size`, and one four times as tall, on which a range or a group
    /// that only happens to fit a small picture does not. None for a kernel of one size.
    static std::vector<ImageSize> stretched(const Binding& binding, ImageSize size);
    /// The least that has room for any place or size which its arguments may give in pixels.
    static TrialSize room_for_numbers(const Binding& binding);

    [[nodiscard]] const UserKernel& kernel() const { return kernel_; }
    [[nodiscard]] const PixelLaunch& plan() const { return plan_; }
    [[nodiscard]] ImageSize size() const { return size_; }
    [[nodiscard]] Image pattern(Pattern pattern, std::uint64_t seed = 1) const;
    /// `image` as the kernel's input.
    [[nodiscard]] Bytes stored(const Image& image) const;
    /// The launch over `input`, whose output begins as `start` unless it works in place.
    [[nodiscard]] UserLaunch launch_on(const Image& input, const Image& start) const;
    /// The same with one pattern as `input` and `start`.
    [[nodiscard]] UserLaunch launch_on(Pattern of) const;
    RunResult run(const UserLaunch& launch);
    /// The result as RGBA8. It is black for a kernel that makes no picture.
    Image picture(const Image& input);
    Image picture(Pattern of) { return picture(pattern(of)); }
    /// The colours that it writes, with white as 1 and neither rounded nor clipped.
    std::vector<double> numbers(Pattern of, int argument, const Storage& storage);
    /// All that it writes, but for what it was given to read.
    std::vector<Bytes> outputs(const UserLaunch& launch);

    std::optional<Overrun> overrun();
    MemoryFaults memory_faults(const Image& input);
    MemoryFaults memory_faults() { return memory_faults(pattern(Pattern::noise)); }
    /// Sentences for `faults`, with this trial's size.
    [[nodiscard]] std::vector<std::string> describe(const MemoryFaults& faults) const;
    Coverage coverage();

private:
    [[nodiscard]] Image picture_in(const Bytes& output) const;

    Executor& executor_;
    const UserKernel& kernel_;
    ImageSize size_;
    PixelLaunch plan_;
};

/// A pattern with one of its colours in all three.
Image one_colour_of(Image picture, int colour);
/// Whether two pictures of one size differ by more than rounding.
bool differ(const Image& a, const Image& b);
/// The same, but for a fifth of them at each edge.
bool differ_inside(const Image& a, const Image& b);
/// How far apart the levels of any one colour lie, in the middle of a picture.
int spread_of(const Image& picture);
/// How many levels a kernel's pictures span. One that is washed out by far spans none.
int contrast_of(PixelTrial& trial);
/// Whether a kernel gives back the colours that it is given.
bool keeps_colours(PixelTrial& trial, Pattern pattern);
/// Whether the rows around the middle of a picture are alike but for rounding; and the same for
/// columns.
bool has_same_rows(const Image& picture);
bool has_same_columns(const Image& picture);

} // namespace clfilter
