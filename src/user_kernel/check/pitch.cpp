#include "user_kernel/check/pitch.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// The share of samples in the upper rows that the row below repeats, `shift` samples to the left.
double repetition(const Image& picture, const Coverage& cover, int channels, int shift) {
    const int length = picture.width() * channels;
    int compared = 0;
    int equal = 0;
    for (int y = picture.height() / 8; y < std::min(picture.height() / 4, picture.height() / 8 + 6);
         ++y) {
        for (int at = 0; at < length; ++at) {
            const int from = (at + shift) % length;
            if (at % channels == 3 || from % channels == 3 ||
                !cover.written[(y + 1) * picture.width() + at / channels])
                continue;
            ++compared;
            equal += picture.at(at / channels, y + 1, at % channels) ==
                             picture.at(from / channels, y, from % channels)
                         ? 1
                         : 0;
        }
    }
    return compared < length ? 0 : static_cast<double>(equal) / compared;
}

/// A wrong pitch breaks each row in a place or two, and a rotation all along it.
bool keeps_rows(PixelTrial& trial, const Coverage& cover) {
    const Image picture = trial.picture(Pattern::same_columns);
    int alike = 0;
    for (int y = 0; y < picture.height(); ++y)
        for (int x = 1; x < picture.width(); ++x)
            alike += cover.written[y * picture.width() + x] &&
                             std::abs(picture.at(x, y, 0) - picture.at(x - 1, y, 0)) <= 1
                         ? 1
                         : 0;
    return alike > 0.55 * cover.count;
}

} // namespace

std::optional<std::string> find_wrong_pitch(const Binding& binding, PixelTrial& trial,
                                            const Coverage& cover) {
    const UserKernel& kernel = *binding.kernel;
    if (!kernel.output || kernel.out.texel || binding.built->usage.dimensions < 2)
        return std::nullopt;
    const auto sentence = [&](bool writes) {
        return fmt::format(
            "{} {} with a wrong row pitch on {}x{} pixels", writes ? "writes" : "reads",
            quote(
                binding.built->parameters[(writes ? kernel.output : kernel.input).value()].name()),
            trial.size().width, trial.size().height);
    };
    const auto last = std::find(cover.written.rbegin(), cover.written.rend(), true).base();
    const auto span = static_cast<int>(last - std::find(cover.written.begin(), last, true));
    const bool ragged = cover.count > 0 && !cover.rectangular && cover.left + cover.right == 0;
    if (ragged && span - cover.count <= 3 && cover.written.end() - last > cover.size.height / 2)
        return sentence(true);

    if (!kernel.input || kernel.in.texel ||
        (!ragged && !has_same_rows(trial.picture(Pattern::flat))))
        return std::nullopt;
    const Image picture = trial.picture(Pattern::same_rows);
    const int channels = kernel.out.samples_apart();
    const double unshifted = repetition(picture, cover, channels, 0);
    // A filter that moves pixels about does not move whole rows by one step after another.
    for (int shift = 1; shift < picture.width() * channels && unshifted < 0.75; ++shift)
        if (repetition(picture, cover, channels, shift) > std::max(unshifted + 0.25, 0.5))
            return keeps_rows(trial, cover) ? std::optional(sentence(ragged)) : std::nullopt;
    return std::nullopt;
}

} // namespace clfilter
