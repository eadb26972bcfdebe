#include "filters/catalog.hpp"

#include "base/controls.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include <algorithm>

// Each NAME here is a function `Filter NAME_filter()` in a file of catalog/. With - for _, it
// is the filter's name.
// clang-format off
#define CATALOG(GROUP, ENTRY) \
    GROUP("Edges and sharpening") \
    ENTRY(laplacian) \
    ENTRY(log) \
    ENTRY(dog) \
    ENTRY(sobel) \
    ENTRY(scharr) \
    ENTRY(prewitt) \
    ENTRY(canny) \
    ENTRY(sharpen) \
    ENTRY(emboss) \
    ENTRY(unsharp) \
    ENTRY(convolve) \
    GROUP("Blurring and denoising") \
    ENTRY(gaussian) \
    ENTRY(box) \
    ENTRY(median) \
    ENTRY(bilateral) \
    ENTRY(nlmeans) \
    GROUP("Morphology") \
    ENTRY(erode) \
    ENTRY(dilate) \
    ENTRY(open) \
    ENTRY(close) \
    ENTRY(tophat) \
    ENTRY(blackhat) \
    GROUP("Tone and colour") \
    ENTRY(gray) \
    ENTRY(invert) \
    ENTRY(abs) \
    ENTRY(gamma) \
    ENTRY(levels) \
    ENTRY(curves) \
    ENTRY(brightness) \
    ENTRY(contrast) \
    ENTRY(saturation) \
    ENTRY(hue) \
    ENTRY(white_balance) \
    ENTRY(sepia) \
    ENTRY(color_matrix) \
    ENTRY(lut) \
    ENTRY(autocontrast) \
    ENTRY(normalize) \
    ENTRY(colormap) \
    ENTRY(equalize) \
    ENTRY(clahe) \
    ENTRY(srgb) \
    ENTRY(linear) \
    GROUP("Thresholds and scans") \
    ENTRY(threshold) \
    ENTRY(adaptive_threshold) \
    ENTRY(binarize) \
    ENTRY(deskew) \
    ENTRY(despeckle) \
    GROUP("Geometry") \
    ENTRY(resize) \
    ENTRY(thumbnail) \
    ENTRY(crop) \
    ENTRY(pad) \
    ENTRY(trim) \
    ENTRY(flip) \
    ENTRY(rotate) \
    GROUP("Data sets") \
    ENTRY(random_crop) \
    ENTRY(random_flip) \
    ENTRY(standardize) \
    GROUP("Channels and numbers") \
    ENTRY(flatten) \
    ENTRY(channel) \
    ENTRY(merge) \
    ENTRY(rgb) \
    ENTRY(expr) \
    ENTRY(depth) \
    ENTRY(copy) \
    GROUP("Several pictures") \
    ENTRY(keep) \
    ENTRY(use) \
    ENTRY(save) \
    ENTRY(add) \
    ENTRY(subtract) \
    ENTRY(multiply) \
    ENTRY(divide) \
    ENTRY(difference) \
    ENTRY(min) \
    ENTRY(max) \
    ENTRY(blend) \
    ENTRY(mask) \
    ENTRY(overlay) \
    ENTRY(text) \
    ENTRY(project)
// clang-format on

namespace clfilter {

/// What other tools call a filter.
constexpr std::pair<std::string_view, std::string_view> other_names[] = {
    {"grayscale", "gray"},    {"negate", "invert"},  {"edge", "laplacian"},
    {"scale", "resize"},      {"flop", "flip"},      {"composite", "overlay"},
    {"watermark", "overlay"}, {"extent", "pad"},     {"border", "pad"},
    {"caption", "text"},      {"annotate", "text"},  {"autocrop", "trim"},
    {"straighten", "deskew"}, {"colorspace", "srgb"}};

#define DECLARE(name) Filter name##_filter();
#define IGNORE(text)
CATALOG(IGNORE, DECLARE)

namespace {

Filter with_common_parameters(Filter filter) {
    if (filter.takes_statistics)
        filter.definition.parameters.push_back(
            Parameter::choice("over", {"auto", "page", "stack"},
                              "what its statistics cover; auto is the pages along z and t, or the "
                              "frames. Channels stay apart"));
    return filter;
}

/// Each filter is described when it is first asked for, since all of them take a millisecond.
template <Filter (*describe)()>
std::shared_ptr<const Filter> shared() {
    static const auto filter = std::make_shared<const Filter>(with_common_parameters(describe()));
    return filter;
}

} // namespace

const std::vector<std::shared_ptr<const Filter>>& catalog() {
#define CREATE(name) shared<name##_filter>(),
    static const std::vector<std::shared_ptr<const Filter>> filters{CATALOG(IGNORE, CREATE)};
    return filters;
}

std::vector<FilterGroup> filter_groups() {
    std::vector<FilterGroup> groups;
#define BEGIN(title) groups.push_back({title});
#define APPEND(name) groups.back().filters.push_back(shared<name##_filter>());
    CATALOG(BEGIN, APPEND)
    return groups;
}

std::shared_ptr<const Filter> find_filter(std::string_view name) {
#define LIST(name) {#name, shared<name##_filter>},
    constexpr std::pair<std::string_view, std::shared_ptr<const Filter> (*)()> entries[] = {
        CATALOG(IGNORE, LIST)};
    const std::string spelled = american(lower_case(name));
    for (const auto& [entry, filter] : entries)
        if (std::ranges::equal(spelled, entry,
                               [](char a, char b) { return a == (b == '_' ? '-' : b); }))
            return filter();
    return nullptr;
}

std::shared_ptr<const Filter> require_filter(std::string_view name) {
    if (auto filter = find_filter(name))
        return filter;
    if (find_filter(name.substr(0, name.find_first_of("=,;( "))))
        throw Error(Fault::usage, "there is no filter {}", quote(name))
            .with_hint("values follow colons, as in gaussian:3, and each filter needs its own {}",
                       Control::filter);
    for (const auto& [word, ours] : other_names)
        if (american(lower_case(name)) == word)
            throw Error(Fault::usage, "there is no filter {}", quote(name))
                .with_hint("did you mean {}?", quote(ours));
    std::vector<std::string> names;
    // A word for the effect, such as "blur", is a better lead than a name that is spelled alike.
    std::vector<std::string> described;
    for (const auto& filter : catalog()) {
        names.push_back(filter->name);
        if (name.size() > 3 &&
            contains(" " + lower_case(filter->summary) + " ", " " + lower_case(name) + " "))
            described.push_back(quote(filter->name));
    }
    const std::string nearest =
        described.empty() ? suggestion(name, names) : "; did you mean " + one_of(described) + "?";
    throw Error(Fault::usage, "there is no filter {}{}", quote(name),
                nearest.empty() ? fmt::format("; {} lists them, and a kernel's name ends in .cl",
                                              Control::filters_command)
                                : nearest);
}

} // namespace clfilter
