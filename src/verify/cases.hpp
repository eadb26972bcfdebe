#pragma once

#include "engine/executor.hpp"
#include "filters/chain.hpp"
#include "verify/test_image.hpp"

namespace clfilter {

/// One comparison of the device with a reference.
struct Case {
    int number = 0; ///< With the filter and the sweep's seed, it gives this case again.
    std::string settings;
    Extent extent;
    Content content = Content::noise;
    std::uint64_t seed = 0; ///< Of the image and the poison.
    RunOptions run;
    bool exact = false;       ///< The filter's tolerance does not apply.
    bool has_missing = false; ///< Some samples of its pictures are missing.
    bool has_labels = false;  ///< Its samples are class numbers.

    /// Every choice that was made, for a report.
    [[nodiscard]] std::string describe() const;
};

/// Which cases to run. A choice that is set here is not varied.
struct Sweep {
    std::uint64_t seed = 1;
    bool full = false; ///< Every combination, rather than a sample of them.
    std::optional<int> only_case;
    std::optional<std::string> settings;
    std::optional<PixelFormat> format;
    std::optional<Shape> shape;
    std::optional<Border> border;
    std::optional<Alpha> alpha;
    std::optional<int> strip_rows;
    /// Whether each shape also has a case at the size of a photograph, which some drivers need to
    /// show their faults.
    bool photographs = false;
    /// Whether each trial also has cases with missing samples, and with labels. They come last.
    bool meanings = false;
    int most_pixels = std::numeric_limits<int>::max();
};

/// Each of a filter's trials in every format and shape, at seeded sizes and strip heights. Borders
/// and alpha rules are drawn too, unless the sweep is full.
std::vector<Case> make_cases(const Filter& filter, const Sweep& sweep);

/// The pictures that a case's settings may name: `input`; `other`, of its size; `grey` and `grey2`,
/// which also have one channel; and `small`, of any size. Only those that `step` takes are made.
NamedImages named_images(const Step& step, const Case& test, const Image& input);

} // namespace clfilter
