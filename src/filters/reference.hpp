#pragma once

#include "graph/rules.hpp"
#include "image/image.hpp"

#include <functional>

// What the CPU references share. Plans and kernels use none of it.

namespace clfilter::reference {

/// The sample at any coordinates, inside the image or not.
double sample(const Image& image, int x, int y, int channel, Border border);

/// The samples of the square within `radius` of a pixel, in reading order.
std::vector<double> window(const Image& image, int x, int y, int channel, int radius,
                           Border border);

using Place = std::array<int, 2>;
/// The pixels that are connected to `start`, by sides or corners, through those that `take`
/// accepts. It is asked only about places inside `extent`, and must accept none twice.
std::vector<Place> flood(const Extent& extent, Place start,
                         const std::function<bool(int x, int y)>& take);

/// The weight of bicubic (Catmull-Rom) interpolation.
double cubic(double distance);

/// `value` rounded to nearest, ties to even, and saturated.
int quantize(double value, PixelFormat format);

using SampleValue = std::function<double(int x, int y, int channel)>;

/// An image with each sample from `value`. Integers are quantized.
Image generate(const Extent& extent, const SampleValue& value);
/// An image of `colours` colour channels from `value`, with the alpha of `image`.
Image map_colours(const Image& image, int colours, const SampleValue& value);
/// The same with as many colours as `image` has.
Image map_colours(const Image& image, const SampleValue& value);
/// The same for a function of each sample's own level, from 0 to 255.
Image map_levels(const Image& image, const std::function<double(double)>& level);

/// Red, green or blue, of a grey image too.
double colour(const Image& image, int x, int y, int channel);
/// The channel with this number, from 1. A usage Error if there is none.
double band(const Image& image, int x, int y, int number);
/// White in an image without alpha.
double alpha(const Image& image, int x, int y);
/// It is `missing` where any colour is.
Image gray(const Image& image, const std::optional<Missing>& missing = {});
/// `image` with its luma replaced by `filter` of it, as a one-channel image of integers, which
/// comes with its value for missing samples.
Image on_luma(const Image& image, const std::optional<Missing>& missing,
              const std::function<Image(const Image&, const std::optional<Missing>&)>& filter);

/// `linear` of the valid samples of `image`, over `linear` of their weights. Any `other` is mixed
/// in until that is `least`, and where it is missing, so is the result.
Image valid_mean(const Image& image, const std::function<Image(const Image&)>& linear,
                 const Image* other, double least = 0);
/// `blur` of `image` or, if the rules have missing samples, of its valid ones.
Image blur_of_valid(const Image& image, const PixelRules& rules,
                    const std::function<Image(const Image&)>& blur);

/// White stays white or, with `raw`, the colours keep their numbers.
Image in_type(const Image& image, Sample sample, bool raw = false);
/// The image that `@NAME` stands for.
const Image& named(const PixelRules& rules, const std::string& picture);
/// The least alpha that a colour is divided by, after weights that may be negative or tiny.
double least_alpha(PixelFormat format);

/// The finite samples of a channel that are not `missing`, in rising order.
std::vector<double> sorted_samples(const Image& image, int channel,
                                   const std::optional<Missing>& missing = {});

/// The finite floats of a grey image, sorted into the bins from `first` to 65535.
struct Bins {
    Bins(const Image& grey, int first);

    double low = 0;
    double high = 0;
    float per_value = 0;
    Image image; ///< It has 0 for the other floats.
};

/// Samples as doubles, with colour multiplied by alpha if the rules ask a blur for that.
class Field {
public:
    Field(const Image& image, const PixelRules& rules);

    [[nodiscard]] const Extent& extent() const { return extent_; }
    /// At any coordinates, under the border rule.
    [[nodiscard]] double at(int x, int y, int channel) const;
    /// A field of another size with each sample from `value`.
    [[nodiscard]] Field map(int width, int height, const SampleValue& value) const;
    [[nodiscard]] Field map(const SampleValue& value) const {
        return map(extent_.width, extent_.height, value);
    }
    /// With colour divided again by alpha, or by `least_alpha` if that is more.
    [[nodiscard]] double straight(int x, int y, int channel, double least_alpha) const;
    [[nodiscard]] Image image(double least_alpha) const;

private:
    Field(const Extent& extent, Border border, bool weighted, const SampleValue& value);

    Extent extent_;
    Border border_;
    bool weighted_;
    std::vector<double> samples_;
};

} // namespace clfilter::reference
