#include "user_kernel/check/readings.hpp"

#include "base/os/launch_watch.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <numeric>

namespace clfilter {
namespace {

Image with_red_and_blue_swapped(Image image) {
    const int channels = image.format().channels;
    for (std::size_t at = 0; at < image.bytes().size(); at += channels)
        std::swap(image.bytes()[at], image.bytes()[at + 2]);
    return image;
}

Image with_equal_colours(Image image) {
    for (std::size_t at = 0; at < image.bytes().size(); ++at)
        image.bytes()[at] = image.bytes()[at / 3 * 3];
    return image;
}

class Reader {
public:
    Reader(Executor& executor, Binder& binder, const Words& words, const Dependence& dependence)
        : executor_(executor), binder_(binder), words_(words), dependence_(dependence),
          binding_(binder.bind(words)), kernel_(*binding_.kernel), built_(*binding_.built),
          trial_(executor, binding_) {}

    std::vector<Assumption> run(const Coverage& cover) && {
        doubt_start(cover);
        doubt_enlargement();
        doubt_one_channel();
        doubt_channels();
        doubt_red_result();
        doubt_order();
        doubt_scale();
        doubt_sampler();
        if (computes_alpha())
            found_.push_back({"it computes an alpha of its own, which is dropped",
                              "add :@alpha=kernel to have it, or :@alpha=keep"});
        return std::move(found_);
    }

private:
    [[nodiscard]] bool is_open(const char* option) const { return !built_.words.find(option); }

    [[nodiscard]] Binding with(const char* option, const std::string& value) const {
        Words words = words_;
        words.set({option, value});
        return binder_.bind(words);
    }

    void doubt_start(const Coverage& cover) {
        if (!is_open("@start") || kernel_.in_place() || binding_.options.resizes() ||
            kernel_.repeat > 1 || !built_.usage.counted.empty())
            return;
        if (cover.reads_start)
            found_.push_back(
                {"it reads its output, which starts as zeros",
                 "add :@start=input if its host puts the picture there, or :@start=zeros"});
        else if (kernel_.starts_as_input && cover.count > 0 &&
                 (!cover.rectangular || !cover.reaches_blue))
            found_.push_back({"it leaves some samples unwritten, which keep the input's values",
                              "add :@start=zeros if its host clears the output, or :@start=input"});
    }

    /// The kernel is told a larger size than the picture's, which must not show.
    void doubt_enlargement() {
        const bool rounds = binding_.options.rounding == Rounding::image && is_open("@round");
        if (!is_open("@multiple") || binding_.options.size || !(rounds || words_.find("@multiple")))
            return;
        const Binding larger = with("@multiple", "160,160");
        PixelTrial rival(executor_, larger);
        if (differ(trial_.picture(Pattern::noise), rival.picture(Pattern::noise)))
            found_.push_back(
                {"it needs a picture that is enlarged to fit its range, and its result depends on "
                 "that size",
                 "crop the picture to fit, or state @round, @multiple or another @local",
                 Assumption::Matters::when_enlarged});
    }

    /// No operation on colours makes one of them from alpha and not from itself.
    void doubt_channels() {
        const auto& effect = dependence_.effect;
        if (is_open("@layout") && kernel_.out.channels() > 1 &&
            std::ranges::any_of(std::array{0, 1, 2}, [&](int c) {
                return effect[3].at(c) > 0 && effect.at(c).at(c) == 0;
            }))
            found_.push_back({"it moves alpha into a colour, so its channels may be pixels side by "
                              "side, or in another order",
                              "add :@layout=gray if its host has grey, or :@layout=rgba"});
    }

    void doubt_red_result() {
        const auto changes = [&](int to) {
            return std::ranges::any_of(dependence_.effect,
                                       [&](const auto& from) { return from.at(to) > 0; });
        };
        if (kernel_.out.texel && kernel_.out.channels() > 1 && is_open("@layout") &&
            is_open("@out") && changes(0) && !changes(1) && !changes(2))
            found_.push_back(
                {"its result is in the first channel alone, and so is red",
                 "add :@layout=gray if its host's images have one channel, or :@layout=rgba"});
    }

    /// Whether its result would be no picture in an image of four channels: red alone, or with
    /// itself as alpha.
    [[nodiscard]] bool writes_one_channel() const {
        if (!kernel_.out.texel)
            return false;
        const Binding four = binder_.bind(words_.with(Words::parse("@layout=rgba:@out=rgba")));
        const auto effect = measure_dependence(executor_, four, trial_.size()).effect[0];
        return effect[1] + effect[2] == 0 || effect[3] == effect[0];
    }

    void doubt_one_channel() {
        if (!kernel_.input || !kernel_.in.texel || !is_open("@layout"))
            return;
        if (kernel_.in.channels() == 1 && !writes_one_channel())
            found_.push_back(
                {"it reads only the first channel of its image, so it is given the luma",
                 "add :@layout=each for each colour in turn, :@layout=rgba for red alone, or "
                 ":@layout=gray",
                 Assumption::Matters::for_colour});
        else if (kernel_.in.channels() > 1 && dependence_.reads_channel(0) &&
                 !dependence_.reads_channel(1) && !dependence_.reads_channel(2) &&
                 dependence_.mixes_channels())
            found_.push_back({"it reads only the red of its image",
                              "add :@layout=gray if its host has one channel, or :@layout=rgba",
                              Assumption::Matters::for_colour});
    }

    /// Every formula for luma gives red two or three times the weight of blue.
    [[nodiscard]] bool weighs_as_luma() const {
        const auto weight = [&](int c) {
            return std::accumulate(dependence_.effect.at(c).begin(), dependence_.effect.at(c).end(),
                                   0.0);
        };
        const bool is_reversed =
            kernel_.in.layout == Layout::bgra || kernel_.in.layout == Layout::bgr;
        const double red = weight(is_reversed ? 2 : 0);
        const double blue = weight(is_reversed ? 0 : 2);
        return dependence_.mixes_channels() && red > 1.6 * blue && red < 4 * blue &&
               weight(1) > red;
    }

    [[nodiscard]] bool tells_red_from_blue(const Image& input) {
        return differ(trial_.picture(with_red_and_blue_swapped(input)),
                      with_red_and_blue_swapped(trial_.picture(input)));
    }

    /// An image has red first, and planes have their names.
    void doubt_order() {
        const auto is_unordered = [](const Storage& storage) {
            return !storage.texel && storage.channels() > 1 && storage.layout != Layout::planar;
        };
        const bool in = kernel_.input && is_unordered(kernel_.in) && is_open("@layout");
        const bool out = is_unordered(kernel_.out) && is_open("@out") &&
                         (in || is_open("@layout") || kernel_.in.channels() == 1);
        if (!(in || out) || built_.usage.names_colours || weighs_as_luma() ||
            built_.context.follows_kernel)
            return;
        const Image noise = trial_.pattern(Pattern::noise);
        const bool crosses =
            in != out && dependence_.effect[0][2] > 0 && dependence_.effect[0][0] == 0;
        if (!crosses && !tells_red_from_blue(noise) &&
            !tells_red_from_blue(trial_.pattern(Pattern::patches)))
            return;
        const bool has_alpha = (in ? kernel_.in : kernel_.out).channels() == 4;
        found_.push_back({"it treats red and blue differently, and nothing shows which comes first",
                          fmt::format("add :{0}=bgr{1} if its host has blue first, or :{0}=rgb{1}",
                                      in ? "@layout" : "@out", has_alpha ? "a" : ""),
                          tells_red_from_blue(with_equal_colours(noise))
                              ? Assumption::Matters::always
                              : Assumption::Matters::for_colour});
    }

    /// Between reals and integers, the other scale would be 255 times too bright or too dark.
    void doubt_scale() {
        if (!is_open("@scale") || !maps_reals_to_reals())
            return;
        const int other_white = kernel_.in.white == 1 ? 255 : 1;
        const Binding other = with("@scale", std::to_string(other_white));
        PixelTrial rival(executor_, other);
        if (differ_inside(trial_.picture(Pattern::noise), rival.picture(Pattern::noise)) &&
            contrast_of(rival) > 48 && !keeps_colours(rival, Pattern::noise))
            found_.push_back(
                {fmt::format("it gives another plausible picture from 0 to {}", other_white),
                 fmt::format("add :@scale={} if its host has that, or :@scale={}", other_white,
                             kernel_.in.white),
                 Assumption::Matters::for_shades});
    }

    [[nodiscard]] bool maps_reals_to_reals() const {
        const auto is_open_real = [](const Storage& storage) {
            return !storage.texel && is_real(storage.sample);
        };
        return kernel_.input && is_open_real(kernel_.in) && is_open_real(kernel_.out) &&
               !built_.context.follows_kernel && !built_.context.precedes_kernel;
    }

    void doubt_sampler() {
        const auto sampler = binding_.words.value("@sampler");
        if (!sampler || !is_open("@sampler") ||
            (dependence_.map && !binding_.options.resizes() && !dependence_.moves))
            return;
        const std::string linear = sampler->substr(0, sampler->rfind(',')) + ",linear";
        const Binding other = with("@sampler", linear);
        if (differ_inside(trial_.picture(Pattern::noise),
                          PixelTrial(executor_, other).picture(Pattern::noise)))
            found_.push_back({"it reads between pixels, and its sampler takes the nearest",
                              fmt::format("add :@sampler={} if its host has that, or :@sampler={}",
                                          linear, *sampler)});
    }

    /// Alpha that merely goes along with the colours does not depend on them, or equals one of
    /// them, or is clear only where they are black.
    [[nodiscard]] bool computes_alpha() {
        const auto& effect = dependence_.effect;
        if (kernel_.alpha != AlphaSource::input || !is_open("@alpha") ||
            built_.context.precedes_kernel || effect[0][3] + effect[1][3] + effect[2][3] == 0)
            return false;
        const Image picture = trial_.picture(Pattern::noise);
        bool hides_colour = false;
        std::array<bool, 3> stands_apart{};
        for (int y = picture.height() / 4; y < picture.height() * 3 / 4; ++y) {
            for (int x = picture.width() / 4; x < picture.width() * 3 / 4; ++x) {
                const int alpha = picture.at(x, y, 3);
                for (int c = 0; c < 3; ++c) {
                    hides_colour |= alpha < 128 && picture.at(x, y, c) > 64;
                    stands_apart.at(c) |= picture.at(x, y, c) != alpha;
                }
            }
        }
        return hides_colour && std::ranges::count(stands_apart, false) == 0;
    }

    Executor& executor_;
    Binder& binder_;
    const Words& words_;
    const Dependence& dependence_;
    Binding binding_;
    const UserKernel& kernel_;
    const BuiltKernel& built_;
    PixelTrial trial_;
    std::vector<Assumption> found_;
};

/// The kernel's picture in other groups, if it writes as many pixels there as in `own`.
std::optional<Image> picture_in_groups(Executor& executor, const Binding& own, const Words& words,
                                       const std::string& group, const FatalStages& fatal) {
    const std::string stage = "groups " + group;
    const std::vector<std::size_t> sides = parse_sizes(group, 1);
    if (fatal.contains(stage) || std::accumulate(sides.begin(), sides.end(), std::size_t{1},
                                                 std::multiplies()) > own.built->largest_group)
        return std::nullopt;
    enter_stage(stage);
    BuiltKernel regrouped = *own.built;
    regrouped.words.set({"@local", group});
    const Binding other = Binder(std::move(regrouped)).bind(words);
    PixelTrial trial(executor, other);
    if (trial.overrun() || trial.coverage().count < PixelTrial(executor, own).coverage().count)
        return std::nullopt;
    return trial.picture(Pattern::noise);
}

/// A dimension in which a guessed range has groups that only repeat the first one's work, and may
/// race with it.
std::optional<int> dimension_of_one_group(Executor& executor, const Binding& binding) {
    const BuiltKernel& built = *binding.built;
    const Usage& usage = built.usage;
    if (!usage.needs_groups || built.words.find("@range") || usage.mentions("get_global_size") ||
        usage.mentions("get_num_groups"))
        return std::nullopt;
    for (const ImageSize size : PixelTrial::stretched(binding, PixelTrial::sizes_for(binding)[0])) {
        PixelTrial trial(executor, binding, size);
        const UserLaunch whole =
            trial.launch_on(trial.pattern(Pattern::noise), trial.pattern(Pattern::noise, 2));
        const NdRange& range = whole.ids.range;
        const int d = range.global[0] * range.local[1] > range.global[1] * range.local[0] ||
                              range.local[1] == 1
                          ? 0
                          : 1;
        if (range.local.at(d) == 0 || range.global.at(d) < 3 * range.local.at(d))
            continue;
        UserLaunch part = whole;
        part.ids.range.global.at(d) = range.local.at(d);
        // It is enough that this leaves as little unwritten.
        const Bytes& start = whole.arguments[binding.kernel->output.value()].bytes;
        const auto unchanged = [&](const UserLaunch& launch) {
            const Bytes after = trial.run(launch).memory[binding.kernel->output.value()];
            return std::inner_product(start.begin(), start.end(), after.begin(), std::size_t{0},
                                      std::plus(), std::equal_to());
        };
        if (const std::size_t left = unchanged(whole);
            2 * left < start.size() && unchanged(part) < left + start.size() / 8)
            return d;
    }
    return std::nullopt;
}

} // namespace

std::vector<Assumption> other_readings(Executor& executor, Binder& binder, const Words& words,
                                       const Dependence& dependence, const Coverage& cover) {
    return Reader(executor, binder, words, dependence).run(cover);
}

// A group from the user is held against the one that the source suggests. A mere default is held
// against a smaller and a larger one.
std::optional<Assumption> other_groups(Executor& executor, Binder& binder, const Words& words,
                                       const FatalStages& fatal) {
    const BuiltKernel& built = binder.kernel();
    const Usage& usage = built.usage;
    if (const auto d = dimension_of_one_group(executor, binder.bind(words)))
        return Assumption{fmt::format("one work-group does all its work in dimension {}", *d),
                          "state its @range and @local"};
    if (!usage.needs_groups || !built.required_group.empty() || usage.dimensions == 0)
        return std::nullopt;
    // Such a range was made for the group, and nothing says that the group is right.
    if (words.find("@local") && usage.tile.empty() &&
        words.value("@range").value_or("").find('(') != std::string::npos &&
        !is_number_list(usage.group_steps[0]))
        return Assumption{"its work-groups seem to overlap, and their size is only a guess",
                          "state its @range and @local"};
    const Binding binding = binder.bind(words);
    const auto& local = binding.options.local;
    const std::string suggested = default_group(built);
    const bool is_stated = built.words.find("@local") != nullptr;
    if (is_stated ? usage.tile.empty() || parse_sizes(suggested, 1) == local
                  : !usage.tile.empty() || words.find("@local"))
        return std::nullopt;
    std::vector<std::string> others{suggested};
    if (!is_stated)
        others = local.size() == 1 ? std::vector<std::string>{"32", "128"}
                 : local[1] == 1   ? std::vector<std::string>{"32,1", "128,1"}
                 : local[0] == 1   ? std::vector<std::string>{"1,32", "1,128"}
                                   : std::vector<std::string>{"8,8", "32,8"};
    const Image own = PixelTrial(executor, binding).picture(Pattern::noise);
    bool differs = false;
    for (const std::string& group : others) {
        const auto other = picture_in_groups(executor, binding, words, group, fatal);
        if (other && !differ(own, *other))
            return std::nullopt;
        differs |= other.has_value();
    }
    if (!differs)
        return std::nullopt;
    return Assumption{"its picture depends on the size of its work-groups",
                      is_stated ? "its source seems written for @local=" + suggested
                                : "@local=" + suggested + " is only a guess, so state its own"};
}

} // namespace clfilter
