#include "base/error.hpp"
#include "filters/filter.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

namespace clfilter {
namespace {

struct Saturation {
    double factor;
};

struct Sepia {
    double amount;
};

struct Mixing {
    std::vector<double> matrix;
};

using Matrix = std::array<double, 12>;

/// `amount` of `matrix`, and the rest of the identity.
Matrix blend(Matrix matrix, double amount) {
    for (std::size_t i = 0; i < matrix.size(); ++i)
        matrix[i] = amount * matrix[i] + (i % 5 == 0 ? 1 - amount : 0);
    return matrix;
}

double mix(const Image& image, int x, int y, double red, double green, double blue) {
    return red * reference::colour(image, x, y, 0) + green * reference::colour(image, x, y, 1) +
           blue * reference::colour(image, x, y, 2);
}

Plane plan_saturation(Graph& graph, const Plane& in, const Saturation& settings) {
    doubt_bands(graph, in, "saturation");
    constexpr Matrix luma{0.299, 0.587, 0.114, 0, 0.299, 0.587, 0.114, 0, 0.299, 0.587, 0.114, 0};
    return in.format.colours() == 3 ? add_colour_matrix(graph, in, blend(luma, 1 - settings.factor))
                                    : in;
}

Image saturation(const Image& image, const Saturation& settings, const PixelRules& /*rules*/) {
    return reference::map_colours(image, [&](int x, int y, int c) {
        const double grey = mix(image, x, y, 0.299, 0.587, 0.114);
        return grey + (image.value(x, y, c) - grey) * settings.factor;
    });
}

constexpr Matrix sepia_tones{0.393, 0.769, 0.189, 0,     0.349, 0.686,
                             0.168, 0,     0.272, 0.534, 0.131, 0};

Plane plan_sepia(Graph& graph, const Plane& in, const Sepia& settings) {
    return add_colour_matrix(graph, in, blend(sepia_tones, settings.amount));
}

Image sepia(const Image& image, const Sepia& settings, const PixelRules& /*rules*/) {
    return reference::map_colours(image, 3, [&](int x, int y, int c) {
        const double given = reference::colour(image, x, y, c);
        const double toned =
            mix(image, x, y, sepia_tones[4 * c], sepia_tones[4 * c + 1], sepia_tones[4 * c + 2]);
        return given + (toned - given) * settings.amount;
    });
}

void prepare_matrix(Mixing& settings) {
    const std::size_t count = settings.matrix.size();
    if (count != 9 && count != 12)
        throw Error(Fault::usage, "matrix needs 9 numbers, or 12 with offsets, not {}", count);
}

Plane plan_matrix(Graph& graph, const Plane& in, const Mixing& settings) {
    const std::vector<double>& given = settings.matrix;
    const std::size_t columns = given.size() / 3;
    Matrix matrix{};
    for (std::size_t i = 0; i < given.size(); ++i)
        matrix[i / columns * 4 + i % columns] = given[i];
    return add_colour_matrix(graph, in, matrix);
}

Image colour_matrix(const Image& image, const Mixing& settings, const PixelRules& /*rules*/) {
    const std::vector<double>& given = settings.matrix;
    const bool offsets = given.size() == 12;
    return reference::map_colours(image, 3, [&](int x, int y, int c) {
        const double* row = &given[c * (offsets ? 4 : 3)];
        return mix(image, x, y, row[0], row[1], row[2]) +
               (offsets ? row[3] * image.format().unit() : 0);
    });
}

} // namespace

Filter gray_filter() {
    return {
        .name = "gray",
        .summary = "Turn colour into one grey channel",
        .details = "BT.601: 0.299 R + 0.587 G + 0.114 B. At 8 bits it equals OpenCV's cvtColor.",
        .missing = MissingRule::by_pixel,
        .keeps_unit = true,
        .is_local = true,
        .definition = Definition<>{
            .plan =
                [](Graph& graph, const Plane& in, NoSettings) {
                    doubt_bands(graph, in, "gray");
                    return add_gray(graph, in);
                },
            .reference = [](const Image& image, NoSettings,
                            const PixelRules&) { return reference::gray(image); },
        },
    };
}

Filter saturation_filter() {
    return {
        .name = "saturation",
        .summary = "Move the colours away from grey, or toward it",
        .details = "grey + (v - grey) x factor, as Pillow's ImageEnhance.Color.",
        .example = "2",
        .missing = MissingRule::by_pixel,
        .is_local = true,
        .definition =
            Definition<Saturation>{
                .parameters = {{&Saturation::factor,
                                Parameter::real("factor", 0, 10, "1",
                                                "0 gives grey, and 1 no change")}},
                .plan = plan_saturation,
                .reference = saturation,
            },
        .tolerance = 1,
        .trials = {{"0"}, {"1.8"}, {"10"}},
    };
}

Filter sepia_filter() {
    return {
        .name = "sepia",
        .summary = "The brown of old prints",
        .details = "As in CSS. Grey becomes colour.",
        .missing = MissingRule::by_pixel,
        .is_local = true,
        .definition =
            Definition<Sepia>{
                .parameters = {{&Sepia::amount,
                                Parameter::real("amount", 0, 1, "1", "0 gives no change")}},
                .plan = plan_sepia,
                .reference = sepia,
            },
        .tolerance = 1,
        .trials = {{""}, {"0.35"}},
    };
}

Filter color_matrix_filter() {
    return {
        .name = "color-matrix",
        .summary = "Mix red, green and blue by your own matrix",
        .details = "Grey becomes colour.",
        .example = "0,0,1,0,1,0,1,0,0",
        .missing = MissingRule::by_pixel,
        .is_local = true,
        .definition =
            Definition<Mixing>{
                .parameters = {{&Mixing::matrix,
                                Parameter::list(
                                    "matrix", -255, 255,
                                    "a row for each of red, green and blue: three factors, and "
                                    "in each row or in none an offset in levels")}},
                .prepare = prepare_matrix,
                .plan = plan_matrix,
                .reference = colour_matrix,
            },
        .tolerance = 1,
        .trials = {{.settings = "0,0,1,1,0,0,0,1,0", .exact = true},
                   {"1.2,-0.3,0.11,12,0.07,0.9,0.2,-30,-1,0.43,0.3,200"}},
    };
}

} // namespace clfilter
