#pragma once

#include "base/error.hpp"
#include "image/image.hpp"

#include <array>
#include <optional>

// Text as a picture. Pango shapes it, in the system's fonts, and is loaded on first use.

namespace clfilter {

struct Lettering {
    using Colour = std::array<double, 3>; ///< In levels of sRGB.
    enum class Align { left, center, right };

    double size = 16;         ///< In pixels.
    int width = 0;            ///< At which lines are broken.
    bool is_one_line = false; ///< What does not fit gives way to an ellipsis, in its middle.
    Align align = Align::center;
    std::string
        font; ///< A family, perhaps with a style: "DejaVu Serif Bold". Empty for sans-serif.
    Colour colour{};
    std::optional<Colour> outline;
    std::optional<Colour> background;
};

struct Letters {
    Image picture;           ///< RGBA8, and no larger than the text needs.
    bool lacks_font = false; ///< Some characters are drawn as boxes.
};

/// Why no text can be drawn here, or empty.
std::string lettering_problem();
inline void expect_lettering() {
    if (const std::string problem = lettering_problem(); !problem.empty())
        throw Error(Fault::usage, "{}", problem);
}

/// Whether the system has the family that a `Lettering::font` names.
bool has_font(const std::string& font);
/// `text` is UTF-8, and no markup. Any thread may call it.
Letters draw_letters(const std::string& text, const Lettering& style);

} // namespace clfilter
