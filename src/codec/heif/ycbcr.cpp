#include "codec/heif/ycbcr.hpp"

#include "image/colour/chunks.hpp"

namespace clfilter::heif {
namespace {

constexpr int ycgco = 8;
constexpr int ycgco_even = 16;
constexpr int ycgco_odd = 17;

/// For the matrices that follow from the primaries.
std::optional<std::array<double, 2>> weights_of_primaries(int primaries) {
    const auto space = stated_space({.chunks = {cicp_chunk(primaries, Codes::unspecified)}});
    if (!space || !space->is_known)
        return std::nullopt;
    const auto [xw, yw, xr, yr, xg, yg, xb, yb] = space->chromaticities;
    // White's barycentric coordinates in the triangle of the primaries.
    const double area = (yg - yb) * (xr - xb) + (xb - xg) * (yr - yb);
    const double red = ((yg - yb) * (xw - xb) + (xb - xg) * (yw - yb)) / area;
    const double green = ((yb - yr) * (xw - xb) + (xr - xb) * (yw - yb)) / area;
    return std::array{red * yr / yw, (1 - red - green) * yb / yw};
}

float within_unit(float value) {
    return std::min(std::max(value, 0.0F), 1.0F);
}

} // namespace

std::optional<std::array<double, 2>> luma_weights(const Codes& codes) {
    switch (codes.matrix) {
    case 1:
        return std::array{0.2126, 0.0722};
    case Codes::unspecified:
    case 5:
    case matrix::bt601:
        return std::array{0.299, 0.114};
    case 4:
        return std::array{0.3, 0.11};
    case 7:
        return std::array{0.212, 0.087};
    // Viewers show constant luminance (10 and 13) by the plain matrix, so files are made for that.
    case matrix::bt2020:
    case 10:
        return std::array{0.2627, 0.0593};
    case 12:
    case 13:
        return weights_of_primaries(codes.primaries);
    default:
        return std::nullopt;
    }
}

std::optional<ColourConverter> ColourConverter::of(const Sampling& sampling, const Codes& codes) {
    ColourConverter made;
    made.is_reversible_ =
        !sampling.is_grey && (codes.matrix == ycgco_even || codes.matrix == ycgco_odd);
    made.bits_ = sampling.bits - (!made.is_reversible_ ? 0 : codes.matrix == ycgco_even ? 2 : 1);
    if (made.bits_ < 8)
        return std::nullopt;
    const int level = 1 << (made.bits_ - 8);
    const double luma = 1.0 / (codes.is_full ? 256 * level - 1 : 219 * level);
    const double chroma = codes.is_full ? luma : 1.0 / (224 * level);
    made.black_ = static_cast<float>(codes.is_full ? 0 : 16 * level);
    made.neutral_ = static_cast<float>(1 << (sampling.bits - 1));

    std::array<std::array<double, 3>, 3> factors{};
    if (sampling.is_grey || made.is_reversible_) {
        factors[0][0] = luma;
    } else if (codes.matrix == matrix::identity) {
        made.neutral_ = made.black_;
        factors = {{{0, 0, luma}, {luma, 0, 0}, {0, luma, 0}}};
    } else if (codes.matrix == ycgco) {
        factors = {{{luma, -luma, luma}, {luma, luma, 0}, {luma, -luma, -luma}}};
    } else if (const auto weights = luma_weights(codes)) {
        const auto [red, blue] = *weights;
        const double to_red = 2 * (1 - red) * chroma;
        const double to_blue = 2 * (1 - blue) * chroma;
        const double green = 1 - red - blue;
        factors = {{{luma, 0, to_red},
                    {luma, -to_blue * blue / green, -to_red * red / green},
                    {luma, to_blue, 0}}};
    } else {
        return std::nullopt;
    }
    for (int colour = 0; colour < 3; ++colour)
        for (int plane = 0; plane < 3; ++plane)
            made.factors_[colour][plane] = static_cast<float>(factors[colour][plane]);
    return made;
}

void ColourConverter::load_chroma(const Planes& planes, int plane, int y) {
    const Sampling& sampling = planes.sampling();
    const std::size_t count = sampling.width_of(plane);
    const int own = y >> sampling.shift_y;
    const int other = std::clamp(own + (y % 2 == 0 ? -sampling.shift_y : sampling.shift_y), 0,
                                 sampling.height_of(plane) - 1);
    const std::uint16_t* near = planes.row(plane, own);
    const std::uint16_t* far = planes.row(plane, other);
    std::vector<float>& wide = chroma_[plane - 1];
    wide.resize(count << sampling.shift_x);
    narrow_.resize(count + 2);
    float* narrow = sampling.shift_x == 0 ? wide.data() : &narrow_[1];
    const float neutral = neutral_;
    for (std::size_t x = 0; x < count; ++x)
        narrow[x] = 0.25F * static_cast<float>(3 * near[x] + far[x]) - neutral;
    if (sampling.shift_x == 0)
        return;
    narrow_.front() = narrow[0];
    narrow_.back() = narrow[count - 1];
    for (std::size_t x = 0; x < count; ++x) {
        wide[2 * x] = 0.75F * narrow_[x + 1] + 0.25F * narrow_[x];
        wide[2 * x + 1] = 0.75F * narrow_[x + 1] + 0.25F * narrow_[x + 2];
    }
}

void ColourConverter::convert(const Planes& planes, const Window& window, int y, FloatRow& row) {
    const std::uint16_t* luma = planes.row(0, window.top + y) + window.left;
    const int width = window.width;
    const float black = black_;
    const float scale = factors_[0][0];
    if (planes.sampling().is_grey) {
        for (int x = 0; x < width; ++x)
            row[0][x] = within_unit((static_cast<float>(luma[x]) - black) * scale);
        return;
    }
    load_chroma(planes, 1, window.top + y);
    load_chroma(planes, 2, window.top + y);
    const float* first = &chroma_[0][window.left];
    const float* second = &chroma_[1][window.left];
    for (int x = 0; is_reversible_ && x < width; ++x) {
        const auto cg = static_cast<int>(first[x]);
        const auto co = static_cast<int>(second[x]);
        const int middle = luma[x] - (cg >> 1);
        const int blue = middle - (co >> 1);
        for (int colour = 0; const int value : {blue + co, middle + cg, blue})
            row[colour++][x] = within_unit((static_cast<float>(value) - black) * scale);
    }
    for (int colour = 0; !is_reversible_ && colour < 3; ++colour) {
        const auto [a, b, c] = factors_[colour];
        float* out = row[colour].data();
        for (int x = 0; x < width; ++x)
            out[x] = within_unit(a * (static_cast<float>(luma[x]) - black) + b * first[x] +
                                 c * second[x]);
    }
}

} // namespace clfilter::heif
