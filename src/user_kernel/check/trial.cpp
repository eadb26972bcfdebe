#include "user_kernel/check/trial.hpp"

#include "base/numbers.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "user_kernel/run/host_pixels.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clfilter {
namespace {

constexpr std::array<ImageSize, 3> trial_sizes{{{61, 43}, {253, 179}, {1021, 715}}};

bool same_colour(const Image& a, int ax, int ay, const Image& b, int bx, int by,
                 int tolerance = 0) {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int c) {
        return std::abs(a.at(ax, ay, c) - b.at(bx, by, c)) <= tolerance;
    });
}

Image pattern_at(ImageSize size, Pattern pattern, std::uint64_t seed) {
    const auto bits_at = [&](std::uint64_t x, std::uint64_t y) -> std::uint64_t {
        if (pattern == Pattern::black || pattern == Pattern::white)
            return pattern == Pattern::black ? 0 : 0xFFFFFF;
        if (pattern == Pattern::patches) {
            // Black, white and the pure colours lie side by side in the middle, as keys and
            // thresholds want.
            const std::uint64_t patch = 8 * x / size.width + 8 * (6 * y / size.height);
            const std::uint64_t corner = patch % 8 - 2 + 4 * (patch / 8 - 2);
            const bool is_pure = patch % 8 - 2 < 4 && corner < 8;
            return is_pure
                       ? 0xFF * (corner & 1) + 0xFF00 * (corner >> 1 & 1) + 0xFF0000 * (corner >> 2)
                       : Random(patch).next();
        }
        if (const std::uint64_t third = 3 * x / size.width; pattern == Pattern::extremes)
            return third == 0 ? 0xFFFFFF : third == 1 ? Random(y << 24 | x).next() : 0;
        const std::uint64_t column =
            pattern == Pattern::noise || pattern == Pattern::same_rows ? x : 0;
        const std::uint64_t row =
            pattern == Pattern::noise || pattern == Pattern::same_columns ? y : 0;
        return Random(seed << 48 | row << 24 | column).next();
    };
    Image image({size.width, size.height, {3, Sample::u8}});
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const std::uint64_t bits = bits_at(x, y);
            for (int c = 0; c < 3; ++c)
                image.set(x, y, c, static_cast<int>(bits >> 8 * c & 255));
        }
    }
    return image;
}

} // namespace

PixelTrial::PixelTrial(Executor& executor, const Binding& binding, ImageSize size)
    : executor_(executor), kernel_(*binding.kernel), size_(size), plan_(kernel_.launch_for(size)) {}

std::vector<ImageSize> PixelTrial::sizes_for(const Binding& binding, TrialSize least) {
    if (binding.options.size)
        return {*binding.options.size};
    const auto is_empty = [&](int width, int height) {
        try {
            const PixelLaunch plan = binding.kernel->launch_for({width, height});
            // An output that is shrunk to a few pixels shows as little.
            return std::ranges::count(plan.launch.ids.range.global, 0) > 0 ||
                   (plan.result.pixels() < 64 && !binding.options.has_fixed_size() &&
                    std::min(plan.result.width, plan.result.height) > 1);
        } catch (const Error& error) {
            if (error.fault() != Fault::file)
                throw;
            return true; // Its output would have no pixels.
        }
    };
    const auto [longer, shorter] = *std::find_if(
        trial_sizes.begin() + static_cast<int>(least), trial_sizes.end() - 1, [&](ImageSize size) {
            return !is_empty(size.width, size.height) && !is_empty(size.height, size.width);
        });
    return {{longer, shorter}, {shorter, longer}};
}

std::vector<ImageSize> PixelTrial::stretched(const Binding& binding, ImageSize size) {
    if (binding.options.size || size == trial_sizes.back())
        return {};
    return {{4 * size.width + 3, size.height}, {size.width, 4 * size.height + 3}};
}

TrialSize PixelTrial::room_for_numbers(const Binding& binding) {
    std::int64_t sum = 0;
    for (const Word& word : binding.built->words)
        if (const auto items = split(word.value, ',');
            items.size() <= 8 && (!word.is_option() || word.name == "@out-size"))
            for (const std::string_view item : items)
                sum += std::clamp<std::int64_t>(parse_integer(trim(item)).value_or(0), 0,
                                                longest_side);
    return sum < trial_sizes[0].height   ? TrialSize::small
           : sum < trial_sizes[1].height ? TrialSize::medium
                                         : TrialSize::large;
}

Image PixelTrial::pattern(Pattern pattern, std::uint64_t seed) const {
    return pattern_at(size_, pattern, seed);
}

Bytes PixelTrial::stored(const Image& image) const {
    return store_pixels(image, kernel_.in, plan_.in, kernel_.pad, Border::clamp);
}

UserLaunch PixelTrial::launch_on(const Image& input, const Image& start) const {
    UserLaunch launch = plan_.launch;
    // An output of another size starts as zeros.
    if (kernel_.output && !kernel_.in_place() &&
        ImageSize{start.width(), start.height()} == plan_.result)
        launch.arguments[*kernel_.output].bytes =
            store_pixels(start, kernel_.out, plan_.out, {}, Border::clamp);
    if (kernel_.input)
        launch.arguments[*kernel_.input].bytes = stored(input);
    for (const NamedArgument& other : kernel_.named)
        if (!other.is_new && !other.is_array)
            launch.arguments[other.index].bytes =
                store_pixels(input, other.storage, plan_.in, kernel_.pad_of(other), Border::clamp);
    return launch;
}

UserLaunch PixelTrial::launch_on(Pattern of) const {
    const Image image = pattern(of);
    return launch_on(image, image);
}

RunResult PixelTrial::run(const UserLaunch& launch) {
    return run_once(executor_, kernel_.entry, launch);
}

Image PixelTrial::picture_in(const Bytes& output) const {
    return load_pixels(output, kernel_.out, plan_.out, kernel_.output_pad(), plan_.result);
}

Image PixelTrial::picture(const Image& input) {
    const RunResult result = run(launch_on(input, input));
    return kernel_.output ? picture_in(result.memory[*kernel_.output])
                          : Image({size_.width, size_.height, {4, Sample::u8}});
}

std::vector<double> PixelTrial::numbers(Pattern of, int argument, const Storage& storage) {
    const Bytes bytes = run(launch_on(of)).memory[argument];
    std::vector<double> colours;
    for (std::size_t at = 0; at < bytes.size() / size_of(storage.sample); ++at)
        if (storage.channels() < 4 || at % 4 < 3)
            colours.push_back(static_cast<double>(scalar_at(bytes, at, storage.sample)) /
                              storage.white);
    return colours;
}

std::vector<Bytes> PixelTrial::outputs(const UserLaunch& launch) {
    std::vector<Bytes> memory = run(launch).memory;
    for (std::size_t index = 0; index < memory.size(); ++index)
        if (memory[index] == launch.arguments[index].bytes &&
            static_cast<int>(index) != kernel_.output)
            memory[index].clear();
    return memory;
}

std::optional<Overrun> PixelTrial::overrun() {
    return find_overrun(executor_, kernel_.entry, launch_on(Pattern::noise));
}

MemoryFaults PixelTrial::memory_faults(const Image& input) {
    const UserLaunch launch = launch_on(input, input);
    return find_memory_faults(executor_, kernel_.entry, launch, run(launch));
}

std::vector<std::string> PixelTrial::describe(const MemoryFaults& faults) const {
    std::vector<std::string> sentences = faults.describe(kernel_.entry, plan_.launch);
    for (std::string& sentence : sentences)
        sentence += fmt::format(" on {}x{} pixels", size_.width, size_.height);
    return sentences;
}

Coverage PixelTrial::coverage() {
    const auto [width, height] = plan_.result;
    if (!kernel_.output)
        return {.written = std::vector<bool>(plan_.result.pixels(), true),
                .count = plan_.result.pixels(),
                .reaches_blue = true,
                .fills_blue = true,
                .rectangular = true,
                .size = plan_.result};
    const int output = *kernel_.output;
    Coverage found{.written = std::vector<bool>(std::size_t{1} * width * height),
                   .left = width,
                   .top = height,
                   .right = width,
                   .bottom = height,
                   .size = plan_.result};
    // No value can equal both starts. They are grey, so that they differ in every layout, unless
    // they are also the input.
    const Image input = pattern(Pattern::noise);
    Image start = pattern_at(plan_.result, Pattern::noise, 2);
    if (!kernel_.in_place())
        start = one_colour_of(std::move(start), 0);
    std::vector<bool> blues(found.written.size());
    std::vector<int> first_reds(found.written.size(), -1); // Where the first round changed one.
    int carried = 0;
    for (int round = 0; round < 2; ++round) {
        for (std::uint8_t& sample : start.bytes())
            sample ^= 128;
        const UserLaunch launch = launch_on(kernel_.in_place() ? start : input, start);
        const Image before = picture_in(launch.arguments[output].bytes);
        const Image after = picture_in(run(launch).memory[output]);
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                if (const int red = after.at(x, y, 0); red != before.at(x, y, 0)) {
                    const int first = std::exchange(first_reds[y * width + x], red);
                    carried += first >= 0 && first != red ? 1 : 0;
                }
                if (before.at(x, y, 2) != after.at(x, y, 2)) {
                    blues[y * width + x] = true;
                    found.reaches_blue |= y > 0;
                }
                if (found.written[y * width + x] || (same_colour(before, x, y, after, x, y) &&
                                                     before.at(x, y, 3) == after.at(x, y, 3)))
                    continue;
                found.written[y * width + x] = true;
                ++found.count;
                found.left = std::min(found.left, x);
                found.top = std::min(found.top, y);
                found.right = std::min(found.right, width - 1 - x);
                found.bottom = std::min(found.bottom, height - 1 - y);
            }
        }
    }
    found.reads_start = !kernel_.in_place() && 16 * carried > found.count;
    found.fills_blue = std::count(blues.begin(), blues.end(), false) == 0;
    // In place, a few pixels may keep their value by chance.
    const int box = (width - found.left - found.right) * (height - found.top - found.bottom);
    found.is_patchy = found.reaches_blue && !kernel_.in_place() && !found.reads_start &&
                      2 * std::ranges::count(blues, true) < found.count;
    found.rectangular =
        found.count > 0 && !found.is_patchy && box - found.count <= (kernel_.in_place() ? 3 : 0);
    return found;
}

Image one_colour_of(Image picture, int colour) {
    for (std::size_t at = 0; at < picture.bytes().size(); ++at)
        picture.bytes()[at] = picture.bytes()[at / 3 * 3 + colour];
    return picture;
}

bool differ(const Image& a, const Image& b) {
    const auto& first = a.bytes();
    const auto& second = b.bytes();
    for (std::size_t at = 0; at < first.size(); ++at)
        if (at % 4 < 3 && std::abs(first[at] - second[at]) > 1)
            return true;
    return false;
}

bool differ_inside(const Image& a, const Image& b) {
    if (a.width() != b.width() || a.height() != b.height())
        return true;
    for (int y = a.height() / 5; y < a.height() - a.height() / 5; ++y)
        for (int x = a.width() / 5; x < a.width() - a.width() / 5; ++x)
            for (int c = 0; c < 3; ++c)
                if (std::abs(a.at(x, y, c) - b.at(x, y, c)) > 1)
                    return true;
    return false;
}

int spread_of(const Image& picture) {
    int spread = 0;
    for (int c = 0; c < 3; ++c) {
        int least = 255;
        int most = 0;
        for (int y = picture.height() / 5; y < picture.height() - picture.height() / 5; ++y) {
            for (int x = picture.width() / 5; x < picture.width() - picture.width() / 5; ++x) {
                least = std::min(least, picture.at(x, y, c));
                most = std::max(most, picture.at(x, y, c));
            }
        }
        spread = std::max(spread, most - least);
    }
    return spread;
}

int contrast_of(PixelTrial& trial) {
    const UserKernel& kernel = trial.kernel();
    const auto numbers = trial.numbers(Pattern::noise, kernel.output.value(), kernel.out);
    const auto share_above = [&](double size) {
        const auto count =
            std::ranges::count_if(numbers, [&](double number) { return std::abs(number) > size; });
        return static_cast<double>(count) / static_cast<double>(numbers.size());
    };
    if (share_above(16) > 0.3 || share_above(1.01) > 0.8)
        return 0;
    return std::max(spread_of(trial.picture(Pattern::noise)),
                    spread_of(trial.picture(Pattern::patches)));
}

bool keeps_colours(PixelTrial& trial, Pattern pattern) {
    const Image input = trial.pattern(pattern);
    const Storage seen{trial.kernel().in.layout};
    const ImageSize size = trial.size();
    return trial.plan().result == size &&
           !differ(trial.picture(input),
                   load_pixels(store_pixels(input, seen, size, {}, Border::clamp), seen, size, {},
                               size));
}

bool has_same_rows(const Image& picture) {
    const int middle = picture.height() / 2;
    for (int y = std::max(middle - 1, 1); y <= std::min(middle + 2, picture.height() - 1); ++y)
        for (int x = 0; x < picture.width(); ++x)
            if (!same_colour(picture, x, y, picture, x, y - 1, 1))
                return false;
    return true;
}

bool has_same_columns(const Image& picture) {
    const int middle = picture.height() / 2;
    for (int y = std::max(middle - 1, 0); y <= std::min(middle + 1, picture.height() - 1); ++y)
        for (int x = picture.width() / 5 + 1; x < picture.width() * 4 / 5; ++x)
            if (!same_colour(picture, x, y, picture, x - 1, y, 1))
                return false;
    return true;
}

} // namespace clfilter
