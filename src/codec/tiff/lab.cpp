#include "codec/tiff/lab.hpp"

#include "image/colour/chunks.hpp"

#include <algorithm>

namespace clfilter {

std::array<double, 3> srgb_from_lab(double lightness, double a, double b) {
    const auto expand = [](double t) {
        constexpr double knee = 6.0 / 29;
        return t > knee ? t * t * t : 3 * knee * knee * (t - 4.0 / 29);
    };
    const auto encode = [](double light) { return srgb_from_light(std::clamp(light, 0.0, 1.0)); };
    // XYZ under D50, as in ICC profiles and Photoshop. The matrix includes Bradford's adaptation.
    const double middle = (lightness + 16) / 116;
    const double x = 0.96422 * expand(middle + a / 500);
    const double y = expand(middle);
    const double z = 0.82521 * expand(middle - b / 200);
    return {encode(3.1338561 * x - 1.6168667 * y - 0.4906146 * z),
            encode(-0.9787684 * x + 1.9161415 * y + 0.0334540 * z),
            encode(0.0719453 * x - 0.2289914 * y + 1.4052427 * z)};
}

} // namespace clfilter
