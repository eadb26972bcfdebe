#include "user_kernel/check/dependence.hpp"

#include "base/random.hpp"
#include "user_kernel/check/responder.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace clfilter {
namespace {

/// The samples of a picture in a kernel's memory.
struct Samples {
    Storage storage;
    ImageSize size; ///< With the pad.
    Pad pad;

    [[nodiscard]] std::size_t index(int x, int y, int c) const {
        const std::size_t pixel = std::size_t{1} * (y + pad.y) * size.width + x + pad.x;
        return storage.layout == Layout::planar ? c * std::size_t{1} * size.pixels() + pixel
                                                : pixel * storage.channels() + c;
    }
    [[nodiscard]] std::size_t bytes() const { return size_of(storage.sample); }
    [[nodiscard]] int colours() const { return std::min(storage.channels(), 3); }
    [[nodiscard]] bool equal(const Bytes& a, std::size_t in_a, const Bytes& b,
                             std::size_t in_b) const {
        return std::memcmp(&a[in_a * bytes()], &b[in_b * bytes()], bytes()) == 0;
    }
    void copy(const Bytes& from, Bytes& to, std::size_t at) const {
        std::memcpy(&to[at * bytes()], &from[at * bytes()], bytes());
    }
};

/// The output pixels that one block changes.
struct Patch {
    std::array<double, 2> site{}; ///< The block's centre.
    int count = 0;
    int joined = 0;                     ///< Those with another above or below them.
    std::array<std::set<int>, 2> lines; ///< Their columns and their rows.

    // These need a `count` above 0.
    [[nodiscard]] int least(int d) const { return *lines.at(d).begin(); }
    [[nodiscard]] int end(int d) const { return *lines.at(d).rbegin() + 1; }
    [[nodiscard]] double centre(int d) const { return (least(d) + end(d)) / 2.0; }
    [[nodiscard]] int side(int d) const { return end(d) - least(d); }
};

/// Large enough to show in a smaller output. A larger picture has a larger one, which a kernel that
/// picks every tenth pixel cannot miss.
int block_for(ImageSize size, double ratio) {
    const int side = std::min(size.width, size.height);
    const int least = std::clamp(side / 44 * 4, 4, 32);
    return std::clamp(static_cast<int>(std::ceil(1 / ratio)), least, std::max(least, side / 4));
}

class Meter {
public:
    Meter(Executor& executor, const Binding& binding, ImageSize size)
        : trial_(executor, binding, size), responder_(executor, binding, trial_),
          kernel_(*binding.kernel),
          result_(trial_.plan().result), in_{kernel_.in, kernel_.pad.around(trial_.plan().in),
                                             kernel_.pad},
          out_{kernel_.out, kernel_.output_pad().around(trial_.plan().out), kernel_.output_pad()},
          ratio_{1.0 * result_.width / size.width, 1.0 * result_.height / size.height},
          block_(block_for(size, std::min(ratio_[0], ratio_[1]))) {}

    Dependence run() && {
        measure_places();
        if (found_.responds)
            measure_channels();
        else
            found_.reads_all = kernel_.in_place(); // It draws, and reads nothing.
        return found_;
    }

private:
    void measure_places() {
        const ImageSize size = trial_.size();
        std::vector<Patch> patches;
        for (const auto& [across, down] : {std::pair{27, 30}, {67, 30}, {27, 67}, {73, 75}}) {
            const int left = size.width * across / 400 * 4;
            const int top = size.height * down / 400 * 4;
            std::vector<bool> changed(result_.pixels());
            for (const auto& [ground, ink] : Responder::changes) {
                Bytes input = responder_.ground(ground);
                for (int y = top; y < std::min(top + block_, size.height); ++y)
                    for (int x = left; x < std::min(left + block_, size.width); ++x)
                        for (int c = 0; c < in_.colours(); ++c)
                            in_.copy(responder_.ground(ink), input, in_.index(x, y, c));
                mark_changes(responder_.output_of_ground(ground), responder_.output_of(input),
                             changed);
            }
            patches.push_back(patch_of(changed));
            patches.back().site = {left + block_ / 2.0, top + block_ / 2.0};
            judge(patches.back());
        }
        std::vector<bool> anywhere(result_.pixels());
        mark_changes(responder_.output_of_ground(0), responder_.output_of_ground(1), anywhere);
        found_.responds |= std::ranges::count(anywhere, true) > 0;
        found_.reads_all = std::ranges::count(patches, 0, &Patch::count) == 0;
        if (found_.reads_all)
            fit_map(patches);
    }

    void mark_changes(const Bytes& before, const Bytes& after, std::vector<bool>& changed) const {
        for (int y = 0; y < result_.height; ++y)
            for (int x = 0; x < result_.width; ++x)
                for (int c = 0; c < (kernel_.alpha == AlphaSource::kernel ? out_.storage.channels()
                                                                          : out_.colours());
                     ++c)
                    if (const std::size_t at = out_.index(x, y, c);
                        !out_.equal(before, at, after, at))
                        changed[y * result_.width + x] = true;
    }

    [[nodiscard]] Patch patch_of(const std::vector<bool>& changed) const {
        const auto at = [&](int x, int y) {
            return y >= 0 && y < result_.height && changed[y * result_.width + x];
        };
        Patch patch;
        for (int y = 0; y < result_.height; ++y) {
            for (int x = 0; x < result_.width; ++x) {
                if (!at(x, y))
                    continue;
                ++patch.count;
                patch.joined += at(x, y - 1) || at(x, y + 1) ? 1 : 0;
                patch.lines[0].insert(x);
                patch.lines[1].insert(y);
            }
        }
        return patch;
    }

    /// A wrong pitch or a wrong number of channels tears the rows of a block apart.
    void judge(const Patch& patch) {
        if (patch.count == 0)
            return;
        found_.responds = true;
        const bool is_small = std::max(patch.side(0), patch.side(1)) <= 3 * block_;
        const bool has_one_row = patch.side(1) == 1;
        found_.is_coherent &= is_small || has_one_row || 4 * patch.joined >= 3 * patch.count;
        for (const int d : {0, 1}) {
            const double place = patch.site.at(d) * ratio_.at(d);
            found_.moves |= place < patch.least(d) - 0.5 || place > patch.end(d) + 0.5;
            found_.spreads_along.at(d) |= patch.side(d) > block_ * ratio_.at(d) + 1;
            found_.gaps_along.at(d) |= std::ssize(patch.lines.at(d)) < patch.side(d);
        }
    }

    /// The first patch has the second to its right and the third below it.
    void fit_map(const std::vector<Patch>& patches) {
        std::array<Dependence::Axis, 2> map;
        bool fits = true;
        for (const int d : {0, 1}) {
            const Patch& first = patches[0];
            const Patch& next = patches[1 + d];
            const double scale =
                (next.centre(d) - first.centre(d)) / (next.site.at(d) - first.site.at(d));
            const double shift = first.centre(d) - scale * first.site.at(d);
            const double slack = 1.5 * std::max(scale, 1.0);
            const int end = d == 0 ? result_.width : result_.height;
            const auto strays = [&](const Patch& patch) {
                return patch.least(d) == 0 || patch.end(d) == end ||
                       std::abs(scale * patch.site.at(d) + shift - patch.centre(d)) > slack;
            };
            if (scale <= 0 || std::ranges::any_of(patches, strays))
                return;
            map.at(d) = {scale, shift};
            // One that is not tied to the corner is a zoom.
            const double error = std::abs(scale - ratio_.at(d));
            fits &= std::abs(shift) > slack ||
                    (error < 0.2 * ratio_.at(d) &&
                     (found_.spreads() || error * (next.site.at(d) - first.site.at(d)) < slack));
        }
        found_.map = map;
        found_.fits = fits;
    }

    /// Alpha too is noise.
    [[nodiscard]] Bytes noise_of_samples(std::uint64_t seed) const {
        const Bytes levels = [&] {
            Bytes all;
            for (int level = 0; level < 256; ++level) {
                const double value = level * static_cast<double>(in_.storage.white) / 255;
                append_scalar(all, is_real(in_.storage.sample) ? value : std::round(value),
                              in_.storage.sample);
            }
            return all;
        }();
        Bytes input(std::size_t{1} * in_.size.pixels() * in_.storage.channels() * in_.bytes());
        Random random(seed);
        for (std::size_t at = 0; at < input.size(); at += in_.bytes())
            std::memcpy(&input[at], &levels[random.next() % 256 * in_.bytes()], in_.bytes());
        return input;
    }

    /// Calls `visit` with each place in the middle of the output.
    void for_inner_pixels(const auto& visit) const {
        for (int y = result_.height / 3; y <= result_.height * 2 / 3; ++y)
            for (int x = result_.width / 3; x <= result_.width * 2 / 3; ++x)
                visit(x, y);
    }

    void measure_channels() {
        if (in_.storage.channels() == 1 && out_.storage.channels() == 1)
            return;
        const Bytes noise = noise_of_samples(1);
        const Bytes other = noise_of_samples(2);
        const Bytes plain = responder_.output_of(noise);
        const Scalar type = out_.storage.sample;
        for (int from = 0; from < in_.storage.channels(); ++from) {
            Bytes input = noise;
            for (int y = -in_.pad.y; y < in_.size.height - in_.pad.y; ++y)
                for (int x = -in_.pad.x; x < in_.size.width - in_.pad.x; ++x)
                    in_.copy(other, input, in_.index(x, y, from));
            const Bytes output = responder_.output_of(input);
            for_inner_pixels([&](int x, int y) {
                for (int to = 0; to < out_.storage.channels(); ++to) {
                    const std::size_t at = out_.index(x, y, to);
                    const auto change = static_cast<double>(scalar_at(output, at, type) -
                                                            scalar_at(plain, at, type));
                    found_.effect.at(from).at(to) += std::isfinite(change) ? std::abs(change) : 0;
                }
            });
        }
        found_.has_false_channels =
            found_.mixes_channels() && std::ranges::any_of(std::array{1, 2, 4}, [&](int step) {
                return repeats_after(step, noise, plain);
            });
    }

    /// Whether an input that begins `step` samples later gives the same output a little later or
    /// earlier, where at least one of the two is no whole pixel.
    bool repeats_after(int step, const Bytes& noise, const Bytes& plain) {
        if (in_.storage.layout == Layout::planar || out_.storage.layout == Layout::planar)
            return false;
        const double exact = step * ratio_[0] * out_.storage.channels() / in_.storage.channels();
        const auto later = static_cast<int>(std::lround(exact));
        if (later == 0 || std::abs(exact - later) > 0.1 || later > result_.width / 4 ||
            (step % in_.storage.channels() == 0 && later % out_.storage.channels() == 0))
            return false;
        Bytes input = noise;
        std::rotate(input.begin(), input.begin() + static_cast<std::ptrdiff_t>(step * in_.bytes()),
                    input.end());
        const Bytes output = responder_.output_of(input);
        return std::ranges::any_of(std::array{later, -later}, [&](int offset) {
            bool same = true;
            for_inner_pixels([&](int x, int y) {
                for (int c = 0; c < out_.storage.channels(); ++c)
                    same &= out_.equal(output, out_.index(x, y, c), plain,
                                       out_.index(x, y, c) + offset);
            });
            return same;
        });
    }

    PixelTrial trial_;
    Responder responder_;
    const UserKernel& kernel_;
    ImageSize result_;
    Samples in_;
    Samples out_;
    std::array<double, 2> ratio_; ///< Of the output's sides to the input's.
    int block_;
    Dependence found_;
};

} // namespace

bool Dependence::reads_channel(int channel) const {
    return std::ranges::max(effect.at(channel)) > 0;
}

bool Dependence::mixes_channels() const {
    for (int from = 0; from < 3; ++from)
        for (int to = 0; to < 3; ++to)
            if (from != to && effect.at(from).at(to) > 0)
                return true;
    return false;
}

bool Dependence::scales() const {
    return map &&
           std::ranges::any_of(*map, [](Axis axis) { return std::abs(axis.scale - 1) > 0.01; });
}

Pad Dependence::shift() const {
    if (!map || scales())
        return {};
    // A window of an even side lies half a pixel off.
    return {static_cast<int>((*map)[0].shift * 1.01), static_cast<int>((*map)[1].shift * 1.01)};
}

bool is_near_whole(double scale) {
    const double times = std::max(scale, 1 / scale);
    return times < 16.5 && std::abs(times / std::round(times) - 1) < (times < 1.5 ? 0.05 : 0.1);
}

std::string scaled_side(const char* side, double scale) {
    if (!is_near_whole(scale))
        return fmt::format("{}*{:.2f}", side, scale);
    const long times = std::lround(std::max(scale, 1 / scale));
    return times == 1 ? side : fmt::format("{}{}{}", side, scale > 1 ? '*' : '/', times);
}

Dependence measure_dependence(Executor& executor, const Binding& binding, ImageSize size) {
    if (!binding.kernel->input || !binding.kernel->output)
        return {.reads_all = true};
    // A window as wide as the pad must not reach the edges from the sites.
    const int room =
        binding.options.size ? 0 : 12 * std::max(binding.kernel->pad.x, binding.kernel->pad.y);
    return Meter(executor, binding, {size.width + room, size.height + room}).run();
}

bool reads_to_the_end(PixelTrial& trial) {
    const UserKernel& kernel = trial.kernel();
    if (!kernel.input || kernel.in_place())
        return true;
    const auto changes = [&](const Image& ground, const Image& ink) {
        UserLaunch launch = trial.launch_on(ground, ground);
        const std::vector<Bytes> before = trial.outputs(launch);
        const Bytes other = trial.stored(ink);
        const std::size_t kept = other.size() * 4 / 5 / 8 * 8;
        std::copy(other.begin() + static_cast<std::ptrdiff_t>(kept), other.end(),
                  &launch.arguments[*kernel.input].bytes[kept]);
        return trial.outputs(launch) != before;
    };
    const Image noise = trial.pattern(Pattern::noise);
    return changes(noise, trial.pattern(Pattern::noise, 2)) ||
           changes(trial.pattern(Pattern::black), noise) ||
           changes(trial.pattern(Pattern::white), noise);
}

} // namespace clfilter
