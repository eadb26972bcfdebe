#include "filters/reference.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter::reference {
namespace {

/// The coordinate inside 0..size-1 that stands for `at`, or -1 for a zero.
int inside(int at, int size, Border border) {
    if (at >= 0 && at < size)
        return at;
    if (border == Border::zero)
        return -1;
    while (border == Border::mirror && size > 1 && (at < 0 || at >= size))
        at = at < 0 ? -at : 2 * (size - 1) - at;
    return std::clamp(at, 0, size - 1);
}

} // namespace

double sample(const Image& image, int x, int y, int channel, Border border) {
    x = inside(x, image.width(), border);
    y = inside(y, image.height(), border);
    return x < 0 || y < 0 ? 0 : image.value(x, y, channel);
}

std::vector<double> window(const Image& image, int x, int y, int channel, int radius,
                           Border border) {
    std::vector<double> samples;
    for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx)
            samples.push_back(sample(image, x + dx, y + dy, channel, border));
    return samples;
}

std::vector<Place> flood(const Extent& extent, Place start,
                         const std::function<bool(int x, int y)>& take) {
    std::vector<Place> taken;
    const auto visit = [&](int x, int y) {
        if (x >= 0 && y >= 0 && x < extent.width && y < extent.height && take(x, y))
            taken.push_back({x, y});
    };
    visit(start[0], start[1]);
    for (std::size_t done = 0; done < taken.size();) {
        const auto [x, y] = taken[done++];
        for (int k = 0; k < 9; ++k)
            visit(x + k % 3 - 1, y + k / 3 - 1);
    }
    return taken;
}

double cubic(double distance) {
    const double d = std::abs(distance);
    return d < 1   ? 1 - 2.5 * d * d + 1.5 * d * d * d
           : d < 2 ? -0.5 * (d - 1) * (d - 2) * (d - 2)
                   : 0;
}

int quantize(double value, PixelFormat format) {
    return std::isnan(value)
               ? 0
               : static_cast<int>(std::lrint(std::clamp<double>(value, 0, format.maximum())));
}

Image generate(const Extent& extent, const SampleValue& value) {
    Image result(extent);
    for (int y = 0; y < extent.height; ++y)
        for (int x = 0; x < extent.width; ++x)
            for (int c = 0; c < extent.format.channels; ++c)
                result.set_value(x, y, c,
                                 extent.format.is_float()
                                     ? value(x, y, c)
                                     : quantize(value(x, y, c), extent.format));
    return result;
}

Image map_colours(const Image& image, int colours, const SampleValue& value) {
    const PixelFormat given = image.format();
    return generate(
        image.extent().with({colours + (given.has_alpha() ? 1 : 0), given.sample}),
        [&](int x, int y, int c) { return c < colours ? value(x, y, c) : alpha(image, x, y); });
}

Image map_colours(const Image& image, const SampleValue& value) {
    return map_colours(image, image.format().colours(), value);
}

Image map_levels(const Image& image, const std::function<double(double)>& level) {
    const double unit = image.format().unit();
    return map_colours(
        image, [&](int x, int y, int c) { return level(image.value(x, y, c) / unit) * unit; });
}

double colour(const Image& image, int x, int y, int channel) {
    return image.value(x, y, image.format().colours() == 3 ? channel : 0);
}

double band(const Image& image, int x, int y, int number) {
    if (number > image.format().channels)
        throw Error(Fault::usage, "a test picture of {} has no band {}", image.format().name(),
                    number);
    return image.value(x, y, number - 1);
}

double alpha(const Image& image, int x, int y) {
    const PixelFormat format = image.format();
    return format.has_alpha() ? image.value(x, y, format.colours()) : format.white();
}

Image gray(const Image& image, const std::optional<Missing>& missing) {
    if (image.format().colours() == 1)
        return image;
    if (missing) {
        const Image grey = gray(image);
        return map_colours(grey, [&](int x, int y, int) {
            const auto lacks = [&](int c) { return missing->marks(image.value(x, y, c)); };
            return lacks(0) || lacks(1) || lacks(2) ? missing->value : grey.value(x, y, 0);
        });
    }
    // Histograms of the result must be exact, so floats are rounded at each step that defines it.
    if (image.format().is_float())
        return map_colours(image, 1, [&](int x, int y, int) {
            const auto at = [&](int c) { return static_cast<float>(image.value(x, y, c)); };
            return std::fma(0.299F, at(0) - at(1), std::fma(0.114F, at(2) - at(1), at(1)));
        });
    // At 8 bits BT.601's weights are cut to 15 binary places, as OpenCV has them.
    const std::array weights = image.format().sample == Sample::u8
                                   ? std::array{9798.0, 19235.0, 3735.0}
                                   : std::array{299.0, 587.0, 114.0};
    return map_colours(image, 1, [&](int x, int y, int) {
        double sum = 0;
        for (int c = 0; c < 3; ++c)
            sum += weights[c] * colour(image, x, y, c);
        return std::floor(sum / (weights[0] + weights[1] + weights[2]) + 0.5);
    });
}

Image valid_mean(const Image& image, const std::function<Image(const Image&)>& linear,
                 const Image* other, double least) {
    const auto part = [&](const std::function<double(double)>& of) {
        return linear(
            map_colours(image, [&](int x, int y, int c) { return of(image.value(x, y, c)); }));
    };
    const Image sums = part([](double value) { return std::isnan(value) ? 0 : value; });
    const Image valid = part([](double value) { return std::isnan(value) ? 0 : 1; });
    const Image inside = part([](double) { return 1; }); // The rest is a border's valid zeros.
    return map_colours(sums, [&](int x, int y, int c) {
        const double weight = valid.value(x, y, c) + (1 - inside.value(x, y, c));
        const double lack = std::max(least - weight, 0.0);
        return (sums.value(x, y, c) + (other ? lack * other->value(x, y, c) : 0)) / (weight + lack);
    });
}

Image blur_of_valid(const Image& image, const PixelRules& rules,
                    const std::function<Image(const Image&)>& blur) {
    return rules.missing ? valid_mean(image, blur, &image) : blur(image);
}

Image on_luma(const Image& image, const std::optional<Missing>& missing,
              const std::function<Image(const Image&, const std::optional<Missing>&)>& filter) {
    const Image grey = gray(image, missing);
    if (image.format().is_float()) {
        const Bins bins(grey, missing ? 1 : 0);
        const Image changed =
            filter(bins.image, missing ? std::optional(Missing{0}) : std::nullopt);
        const bool is_flat = bins.low == bins.high;
        const double black = is_flat ? bins.low : std::min(bins.low, 0.0);
        const double white = is_flat ? bins.low : std::max(bins.high, 1.0);
        return map_colours(image, [&](int x, int y, int c) {
            const double change =
                std::lerp(black, white, changed.at(x, y, 0) / 65535.0) - grey.value(x, y, 0);
            return image.value(x, y, c) + (std::isfinite(change) ? change : 0);
        });
    }
    const Image changed = filter(generate(image.extent().with({1, image.format().sample}),
                                          [&](int x, int y, int) { return grey.at(x, y, 0); }),
                                 missing);
    return map_colours(image, [&](int x, int y, int c) {
        return image.at(x, y, c) + changed.at(x, y, 0) - grey.at(x, y, 0);
    });
}

Image in_type(const Image& image, Sample sample, bool raw) {
    const Extent result = image.extent().with_sample(sample);
    return generate(result, [&](int x, int y, int c) {
        return raw && c < result.format.colours()
                   ? image.value(x, y, c)
                   : image.value(x, y, c) * result.format.white() / image.format().white();
    });
}

const Image& named(const PixelRules& rules, const std::string& picture) {
    if (!rules.named || !picture.starts_with('@') || !rules.named->contains(picture.substr(1)))
        throw Error(Fault::usage, "a CPU reference has no picture {}", quote(picture));
    return rules.named->at(picture.substr(1));
}

double least_alpha(PixelFormat format) {
    return format.is_float() ? 0.25 / 65535 : 0.25;
}

std::vector<double> sorted_samples(const Image& image, int channel,
                                   const std::optional<Missing>& missing) {
    std::vector<double> samples;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            if (const double value = image.value(x, y, channel);
                std::isfinite(value) && !(missing && missing->marks(value)))
                samples.push_back(value);
    std::sort(samples.begin(), samples.end());
    return samples;
}

Bins::Bins(const Image& grey, int first) {
    if (const std::vector<double> samples = sorted_samples(grey, 0); !samples.empty()) {
        low = samples.front();
        high = samples.back();
    }
    per_value = high > low ? static_cast<float>((65535 - first) / (high - low)) : 0;
    image = generate(grey.extent().with({1, Sample::u16}), [&](int x, int y, int) {
        const auto above = static_cast<float>(grey.value(x, y, 0) - low);
        return std::isfinite(above) ? std::fma(above, per_value, static_cast<float>(first)) : 0;
    });
}

Field::Field(const Extent& extent, Border border, bool weighted, const SampleValue& value)
    : extent_(extent), border_(border), weighted_(weighted) {
    for (int y = 0; y < extent.height; ++y)
        for (int x = 0; x < extent.width; ++x)
            for (int c = 0; c < extent.format.channels; ++c)
                samples_.push_back(value(x, y, c));
}

Field::Field(const Image& image, const PixelRules& rules)
    : Field(image.extent(), rules.border,
            image.format().has_alpha() && rules.alpha == Alpha::weighted,
            [&](int x, int y, int c) { return image.value(x, y, c); }) {
    const PixelFormat format = image.format();
    for (std::size_t pixel = 0; weighted_ && pixel < samples_.size(); pixel += format.channels)
        for (int c = 0; c < format.colours(); ++c)
            samples_[pixel + c] *= samples_[pixel + format.colours()] / format.white();
}

double Field::at(int x, int y, int channel) const {
    x = inside(x, extent_.width, border_);
    y = inside(y, extent_.height, border_);
    return x < 0 || y < 0 ? 0
                          : samples_[(static_cast<std::size_t>(y) * extent_.width + x) *
                                         extent_.format.channels +
                                     channel];
}

Field Field::map(int width, int height, const SampleValue& value) const {
    return {{width, height, extent_.format}, border_, weighted_, value};
}

double Field::straight(int x, int y, int channel, double least_alpha) const {
    const int colours = extent_.format.colours();
    if (!weighted_ || channel == colours)
        return at(x, y, channel);
    return at(x, y, channel) * extent_.format.white() / std::max(at(x, y, colours), least_alpha);
}

Image Field::image(double least_alpha) const {
    return generate(extent_, [&](int x, int y, int c) { return straight(x, y, c, least_alpha); });
}

} // namespace clfilter::reference
