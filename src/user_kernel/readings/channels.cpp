#include "base/text.hpp"
#include "user_kernel/readings/readings.hpp"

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

bool tells_red_from_blue(PixelTrial& trial, const Image& input) {
    return differ(trial.picture(with_red_and_blue_swapped(input)),
                  with_red_and_blue_swapped(trial.picture(input)));
}

/// Whether it gives back the first channel as it is.
bool picks_red(PixelTrial trial) {
    const Image noise = trial.pattern(Pattern::noise);
    const Image result = trial.picture(noise);
    bool picks = trial.plan().result == trial.size();
    for (int x = 0; picks && x < noise.width(); ++x)
        picks = result.at(x, noise.height() / 2, 0) == noise.at(x, noise.height() / 2, 0);
    return picks;
}

/// Every formula for luma gives red two or three times the weight of blue.
bool weighs_as_luma(const Dependence& dependence, Layout layout) {
    const auto weight = [&](int c) {
        return std::accumulate(dependence.effect.at(c).begin(), dependence.effect.at(c).end(), 0.0);
    };
    const bool is_reversed = layout == Layout::bgra || layout == Layout::bgr;
    const double red = weight(is_reversed ? 2 : 0);
    const double blue = weight(is_reversed ? 0 : 2);
    return dependence.mixes_channels() && red > 1.6 * blue && red < 4 * blue && weight(1) > red;
}

/// In an image of one channel, only the first of the input and of the result counts.
void doubt_image_channels(Reading& reading) {
    const UserKernel& kernel = reading.kernel();
    const Dependence& dependence = reading.dependence();
    const auto& effect = dependence.effect;
    const auto changes = [&](int to) {
        return std::ranges::any_of(effect, [&](const auto& from) { return from.at(to) > 0; });
    };
    const bool red_rules = effect[1][0] + effect[2][0] + effect[1][2] + effect[2][1] == 0;
    if (kernel.input && kernel.in.texel && kernel.in.channels() > 1 && red_rules &&
        dependence.mixes_channels())
        reading.doubt({dependence.reads_channel(1) || dependence.reads_channel(2)
                           ? "the red of its image decides for green and blue too"
                           : "it reads only the red of its image",
                       "add :@layout=gray or :@layout=each if its host has one channel, or "
                       ":@layout=rgba",
                       Assumption::Matters::for_colour});
    if (kernel.out.texel && kernel.out.channels() > 1 && reading.is_open("@out") && changes(0) &&
        !changes(1) && !changes(2))
        reading.doubt(
            {"its result is in the first channel alone, and so is red",
             "add :@layout=gray if its host's images have one channel, or :@layout=rgba"});
}

/// No operation on colours makes one of them from alpha and not from itself.
void doubt_alpha_as_colour(Reading& reading) {
    const auto& effect = reading.dependence().effect;
    if (reading.kernel().out.channels() > 1 && std::ranges::any_of(std::array{0, 1, 2}, [&](int c) {
            return effect[3].at(c) > 0 && effect.at(c).at(c) == 0;
        }))
        reading.doubt({"it moves alpha into a colour, so its channels may be pixels side by side, "
                       "or in another order",
                       "add :@layout=gray if its host has grey, or :@layout=rgba"});
}

/// Whether a new content of every `step`th column changes no other column.
bool keeps_columns_apart(PixelTrial& trial, int step) {
    const Image noise = trial.pattern(Pattern::noise);
    Image input = trial.pattern(Pattern::noise, 2);
    for (std::size_t at = 0; at < input.bytes().size(); ++at)
        if (at / 3 % input.width() % step != 0)
            input.bytes()[at] = noise.bytes()[at];
    const Image before = trial.picture(noise);
    const Image after = trial.picture(input);
    std::array<bool, 2> changes{};
    for (int y = after.height() / 3; y < after.height() * 2 / 3; ++y)
        for (int x = after.width() / 3; x < after.width() * 2 / 3; ++x)
            changes.at(x % step == 0 ? 0 : 1) |= after.at(x, y, 0) != before.at(x, y, 0);
    return changes[0] && !changes[1];
}

/// A kernel for colour that is told a row's length in samples runs on grey too.
void doubt_grey(Reading& reading) {
    const UserKernel& kernel = reading.kernel();
    if (kernel.in.channels() > 1 || kernel.out.channels() > 1 || kernel.in.texel ||
        !kernel.named.empty() || reading.binding().options.resizes() ||
        !reading.dependence().spreads_along[0] || reading.dependence().gaps_along[1])
        return;
    PixelTrial trial = reading.trial();
    // Where both hold, noise has hidden what it does with its neighbours.
    const bool has_three = keeps_columns_apart(trial, 3);
    if (has_three == keeps_columns_apart(trial, 4))
        return;
    const int step = has_three ? 3 : 4;
    std::string words = fmt::format(":@layout={0}:@out={0}:@range=", has_three ? "rgb" : "rgba");
    words += reading.built().usage.dimensions < 2 ? "bytes" : fmt::format("{}*w,h", step);
    for (const KernelParameter& parameter : reading.built().parameters)
        if (role_of(parameter) == Role::width)
            words += fmt::format(":{}={}*w", printable(parameter.name()), step);
    reading.doubt(
        {fmt::format("it combines only samples that lie {} apart, as those of one colour do", step),
         fmt::format("add {} if its host has that, or :@layout=gray", words)});
}

/// An image has red first, and planes have their names.
void doubt_order(Reading& reading) {
    const UserKernel& kernel = reading.kernel();
    const Dependence& dependence = reading.dependence();
    const auto is_unordered = [](const Storage& storage) {
        return !storage.texel && storage.channels() > 1 && storage.layout != Layout::planar;
    };
    const bool in = kernel.input && is_unordered(kernel.in) && reading.is_open("@layout");
    const bool out = is_unordered(kernel.out) && reading.is_open("@out") &&
                     (in || reading.is_open("@layout") || kernel.in.channels() == 1);
    if (!(in || out) || reading.built().usage.names_colours ||
        weighs_as_luma(dependence, kernel.in.layout) || reading.built().context.follows_kernel)
        return;
    PixelTrial trial = reading.trial();
    const Image noise = trial.pattern(Pattern::noise);
    const bool crosses = in != out && dependence.effect[0][2] > 0 && dependence.effect[0][0] == 0;
    if (!crosses && !tells_red_from_blue(trial, noise) &&
        !tells_red_from_blue(trial, trial.pattern(Pattern::patches)))
        return;
    const bool has_alpha = (in ? kernel.in : kernel.out).channels() == 4;
    reading.doubt({"it treats red and blue differently, and nothing shows which comes first",
                   fmt::format("add :{0}=bgr{1} if its host has blue first, or :{0}=rgb{1}",
                               in ? "@layout" : "@out", has_alpha ? "a" : ""),
                   tells_red_from_blue(trial, one_colour_of(noise, 0))
                       ? Assumption::Matters::always
                       : Assumption::Matters::for_colour});
}

} // namespace

// A kernel that computes with the first channel of an image alone gets grey.
void choose_grey_image(Reading& reading) {
    if (!reading.is_open("@layout") || !reading.is_open("@out") || !reading.kernel().input ||
        !reading.kernel().in.texel)
        return;
    const Dependence& dependence = reading.dependence();
    if (!dependence.reads_channel(0) || dependence.reads_channel(1) ||
        dependence.reads_channel(2) || picks_red(reading.trial()))
        return;
    const auto effect = dependence.effect[0];
    const bool writes_image = reading.kernel().out.texel.has_value();
    const bool is_grey = effect[1] == effect[2] && (effect[1] == 0 || effect[1] == effect[0]);
    reading.take(writes_image && is_grey ? "@layout=gray:@out=gray" : "@layout=gray");
    // Red alone, or with itself as alpha, would be no picture in four channels.
    if (!writes_image || (effect[1] + effect[2] > 0 && effect[3] != effect[0]))
        reading.doubt({"it reads only the first channel of its image, so it is given the luma",
                       "add :@layout=each for each colour in turn, :@layout=rgba for red alone, or "
                       ":@layout=gray",
                       Assumption::Matters::for_colour});
}

// A kernel that only moves 32-bit words suits packed colour as well as grey. Each channel in turn
// then gives the picture of either host.
void choose_each_channel(Reading& reading) {
    const UserKernel& kernel = reading.kernel();
    const BuiltKernel& built = reading.built();
    if (!reading.is_open("@layout") || !reading.is_open("@out") || !reading.is_open("@packed") ||
        !kernel.input || !kernel.named.empty() || reading.binding().only_size ||
        built.context.follows_kernel || built.context.precedes_kernel || kernel.in != kernel.out ||
        kernel.in.channels() > 1 || !could_be_packed(built.parameters[*kernel.input]))
        return;
    const Binding packed = reading.with("@layout=rgba:@out=rgba:@packed=yes");
    PixelTrial as_grey = reading.trial();
    const Image noise = as_grey.pattern(Pattern::noise);
    const Image colour = PixelTrial(reading.executor(), packed).picture(noise);
    for (int c = 0; c < 3; ++c) {
        const Image grey = as_grey.picture(one_colour_of(noise, c));
        for (std::size_t at = c; at < grey.bytes().size(); at += 4)
            if (grey.bytes()[at] != colour.bytes()[at])
                return;
    }
    reading.note(reading.is_open("@alpha") ? "@layout=each:@alpha=filtered" : "@layout=each");
}

void doubt_channels(Reading& reading) {
    if (reading.is_open("@layout")) {
        doubt_image_channels(reading);
        doubt_alpha_as_colour(reading);
        doubt_grey(reading);
    }
    doubt_order(reading);
}

} // namespace clfilter
