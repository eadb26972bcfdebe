#include "filters/filter.hpp"
#include "filters/passes/blur.hpp"
#include "filters/passes/missing.hpp"
#include "filters/passes/mix.hpp"
#include "filters/reference.hpp"

#include <cmath>
#include <numeric>

namespace clfilter {
namespace {

struct Settings {
    double sigma;
    double amount;
    Level threshold;
};

struct Difference {
    double sigma;
    std::optional<double> sigma2;
};

struct Laplacian {
    enum class Sign { ours, opencv };
    double sigma;
    Sign sign;
};

constexpr double least_alpha = 1e-12;

Parameter sigma_parameter(const char* default_value) {
    return Parameter::real("sigma", 0.01, 300, default_value,
                           "the Gaussian's standard deviation, in pixels");
}

std::vector<float> bell_weights(double sigma, int radius) {
    std::vector<double> bell;
    for (int k = -radius; k <= radius; ++k)
        bell.push_back(std::exp(-0.5 * (k / sigma) * (k / sigma)));
    const double total = std::accumulate(bell.begin(), bell.end(), 0.0);
    std::vector<float> weights;
    weights.reserve(bell.size());
    // A weight so small that products with it would be denormal slows a CPU and changes nothing.
    for (const double weight : bell)
        weights.push_back(weight < 1e-25 ? 0 : static_cast<float>(weight / total));
    return weights;
}

Blur gaussian_blur(double sigma) {
    return {bell_weights(sigma, static_cast<int>(std::ceil(3 * sigma)))};
}

/// Sums in the direction (dx, dy), under `weights` by distance.
reference::Field along(const reference::Field& field, const std::vector<double>& weights, int dx,
                       int dy) {
    const int radius = static_cast<int>(weights.size()) - 1;
    return field.map([&](int x, int y, int c) {
        double sum = 0;
        for (int k = -radius; k <= radius; ++k)
            if (const double weight = weights[std::abs(k)]; std::abs(weight) > 1e-25)
                sum += weight * field.at(x + k * dx, y + k * dy, c);
        return sum;
    });
}

reference::Field blurred(const Image& image, double sigma, const PixelRules& rules) {
    const auto radius = static_cast<int>(std::ceil(sigma * 3));
    std::vector<double> weights(radius + 1);
    double total = 0;
    for (int k = -radius; k <= radius; ++k)
        total += weights[std::abs(k)] = std::exp(-k * k / (2 * sigma * sigma));
    for (double& weight : weights)
        weight /= total;
    return along(along({image, rules}, weights, 1, 0), weights, 0, 1);
}

Plane plan_gaussian(Graph& graph, const Plane& in, const Settings& settings) {
    return add_blur_of_valid(graph, in, [&](Graph&, const Plane& plane) {
        return add_blur(graph, plane, gaussian_blur(settings.sigma));
    });
}

Image gaussian(const Image& image, const Settings& settings, const PixelRules& rules) {
    return reference::blur_of_valid(image, rules, [&](const Image& part) {
        return blurred(part, settings.sigma, rules).image(least_alpha);
    });
}

Plane plan_unsharp(Graph& graph, const Plane& in, const Settings& settings) {
    Blur blur = gaussian_blur(settings.sigma);
    blur.amount = static_cast<float>(settings.amount);
    blur.threshold = static_cast<float>(settings.threshold.stored(in.format));
    if (!in.missing)
        return add_blur(graph, in, blur);
    return graph.add({.call = graph.vector_call("blur/add_detail", in, graph.light_rows()),
                      .inputs = {{"in", in}, {"blur", plan_gaussian(graph, in, settings)}},
                      .constants = {{"amount", blur.amount}, {"threshold", blur.threshold}},
                      .output = in});
}

Image unsharp(const Image& image, const Settings& settings, const PixelRules& rules) {
    const reference::Field blur = blurred(image, settings.sigma, rules);
    const Image valid_blur = rules.missing ? gaussian(image, settings, rules) : Image();
    const double amount = settings.amount;
    const double threshold =
        (settings.threshold.levels(image.format()) + rules.lean) * image.format().unit();
    return reference::map_colours(image, [&](int x, int y, int c) {
        const double detail =
            image.value(x, y, c) -
            (rules.missing ? valid_blur.value(x, y, c) : blur.straight(x, y, c, least_alpha));
        return image.value(x, y, c) + (std::abs(detail) > threshold ? amount * detail : 0);
    });
}

Plane plan_dog(Graph& graph, const Plane& in, const Difference& settings) {
    const auto blur = [&](double sigma) {
        Blur bell = gaussian_blur(sigma);
        bell.across = bell.weights;
        return add_blur(graph, in, bell);
    };
    const Plane first = blur(settings.sigma);
    return add_arithmetic(graph, first, blur(*settings.sigma2), OPERATION_SUBTRACT).as_fractions();
}

Image dog(const Image& given, const Difference& settings, const PixelRules& rules) {
    const Image image = reference::in_type(given, Sample::f32);
    const reference::Field first = blurred(image, settings.sigma, {rules.border, Alpha::straight});
    const reference::Field second =
        blurred(image, *settings.sigma2, {rules.border, Alpha::straight});
    return reference::map_colours(
        image, [&](int x, int y, int c) { return first.at(x, y, c) - second.at(x, y, c); });
}

Plane plan_log(Graph& graph, const Plane& in, const Laplacian& settings) {
    const double sigma = settings.sigma;
    const auto radius = static_cast<int>(std::floor(4 * sigma + 0.5));
    const std::vector<float> bell = bell_weights(sigma, radius);
    const double sign = settings.sign == Laplacian::Sign::ours ? 1 : -1;
    std::vector<float> curvature;
    for (int k = -radius; k <= radius; ++k)
        curvature.push_back(static_cast<float>(sign * bell[k + radius] *
                                               (1 - (k / sigma) * (k / sigma)) / (sigma * sigma)));
    const Plane across = add_blur(graph, in, {.weights = bell, .across = curvature});
    const Plane down = add_blur(graph, in, {.weights = curvature, .across = bell});
    return add_arithmetic(graph, across, down, OPERATION_ADD).as_fractions();
}

Image laplacian_of_gaussian(const Image& given, const Laplacian& settings,
                            const PixelRules& rules) {
    const Image image = reference::in_type(given, Sample::f32);
    const double variance = settings.sigma * settings.sigma;
    std::vector<double> bell;
    for (int k = 0; k <= std::lround(settings.sigma * 4); ++k)
        bell.push_back(std::exp(-k * k / (2 * variance)));
    const double total = 2 * std::reduce(bell.begin(), bell.end()) - 1;
    std::vector<double> second;
    for (double& weight : bell) {
        const auto k = static_cast<double>(second.size());
        weight /= total;
        second.push_back(weight * (k * k - variance) / (variance * variance));
    }
    const reference::Field field(image, {rules.border, Alpha::straight});
    const reference::Field xx = along(along(field, second, 1, 0), bell, 0, 1);
    const reference::Field yy = along(along(field, bell, 1, 0), second, 0, 1);
    return reference::map_colours(image, [&](int x, int y, int c) {
        const double sum = xx.at(x, y, c) + yy.at(x, y, c);
        return settings.sign == Laplacian::Sign::opencv ? sum : -sum;
    });
}

} // namespace

Filter log_filter() {
    return {
        .name = "log",
        .summary = "Laplacian of Gaussian: blobs and edges of one size, as signed floats",
        .details = "SciPy's gaussian_laplace, but with the sign of laplacian: a bright spot is "
                   "positive. The radius is 4 sigma, rounded. Integers become floats first.",
        .example = "2",
        .takes = {Sample::f32},
        .missing = MissingRule::by_window,
        .is_local = true,
        .definition =
            Definition<Laplacian>{
                .parameters = {{&Laplacian::sigma,
                                Parameter::real("sigma", 0.2, 300, "1",
                                                "the Gaussian's standard deviation, in pixels")},
                               {&Laplacian::sign,
                                Parameter::choice("sign", {"clfilter", "opencv"},
                                                  "opencv is the opposite, which SciPy has too")}},
                .plan = plan_log,
                .reference = laplacian_of_gaussian,
            },
        .trials = {{"0.6"}, {"2:sign=opencv"}, {"9", 3000}},
    };
}

Filter dog_filter() {
    return {
        .name = "dog",
        .summary = "Difference of Gaussians: the details between two sizes, as signed floats",
        .details = "gaussian:sigma minus gaussian:sigma2. Integers become floats first.",
        .example = "1:4",
        .takes = {Sample::f32},
        .missing = MissingRule::by_window,
        .is_local = true,
        .definition =
            Definition<Difference>{
                .parameters = {{&Difference::sigma, sigma_parameter("1")},
                               {&Difference::sigma2,
                                Parameter::real(
                                    "sigma2", 0.01, 480, "",
                                    "that of the second Gaussian; without it, 1.6 x sigma")}},
                .prepare =
                    [](Difference& settings) {
                        settings.sigma2 = settings.sigma2.value_or(1.6 * settings.sigma);
                    },
                .plan = plan_dog,
                .reference = dog,
            },
        .trials = {{""}, {"2:0.7"}},
    };
}

Filter gaussian_filter() {
    return {
        .name = "gaussian",
        .summary = "Gaussian blur",
        .details = "The radius is ceil(3 sigma), and the weights add up to 1.",
        .example = "3",
        .missing = MissingRule::marked,
        .keeps_unit = true,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::sigma, sigma_parameter("1")}},
                .plan = plan_gaussian,
                .reference = gaussian,
            },
        .tolerance = 1,
        .trials = {{"0.2"},
                   {"1"},
                   {.settings = "2", .on_photograph = true},
                   {"2.9"},
                   {"10.6", 12000},
                   {"11", 12000},
                   {"300", 300}},
    };
}

Filter unsharp_filter() {
    return {
        .name = "unsharp",
        .summary = "Sharpen: v + amount x (v - gaussian)",
        .details = "Where the blur is NaN, the sample stays as it is.",
        .example = "2:amount=2",
        .missing = MissingRule::marked,
        .compares_levels = true,
        .keeps_unit = true,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::sigma, sigma_parameter("1")},
                     {&Settings::amount,
                      Parameter::real("amount", 0, 20, "1", "how much of the detail to add")},
                     {&Settings::threshold,
                      Parameter::level("threshold", 0, 255, "0",
                                       "only detail of more than this many levels is added")}},
                .plan = plan_unsharp,
                .reference = unsharp,
            },
        .tolerance = 1,
        .has_close_calls = true,
        .trials = {{""}, {"1.5:0.8:3"}, {"0.7:amount=5"}, {"12:2:10", 12000}},
    };
}

} // namespace clfilter
