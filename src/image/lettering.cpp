#include "image/lettering.hpp"

#include "base/error.hpp"
#include "base/os/shared_library.hpp"
#include "base/text.hpp"

#include <pango/pangocairo.h>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace clfilter {
namespace {

constexpr int longest_cairo_side = 32767;
constexpr std::size_t most_lettered_pixels = 1 << 26;

/// With cairo and GLib, which it brings along.
struct Pango : SharedLibrary {
    Pango() : SharedLibrary("libpangocairo-1.0.so.0") {}

    LIBRARY_FUNCTION(pango, cairo_font_map_new);
    LIBRARY_FUNCTION(pango, cairo_layout_path);
    LIBRARY_FUNCTION(pango, cairo_show_layout);
    LIBRARY_FUNCTION(pango, font_map_create_context);
    LIBRARY_FUNCTION(pango, font_map_list_families);
    LIBRARY_FUNCTION(pango, font_family_get_name);
    LIBRARY_FUNCTION(pango, font_description_from_string);
    LIBRARY_FUNCTION(pango, font_description_get_family);
    LIBRARY_FUNCTION(pango, font_description_set_family);
    LIBRARY_FUNCTION(pango, font_description_set_absolute_size);
    LIBRARY_FUNCTION(pango, font_description_free);
    LIBRARY_FUNCTION(pango, layout_new);
    LIBRARY_FUNCTION(pango, layout_set_font_description);
    LIBRARY_FUNCTION(pango, layout_set_text);
    LIBRARY_FUNCTION(pango, layout_set_width);
    LIBRARY_FUNCTION(pango, layout_set_wrap);
    LIBRARY_FUNCTION(pango, layout_set_ellipsize);
    LIBRARY_FUNCTION(pango, layout_set_alignment);
    LIBRARY_FUNCTION(pango, layout_get_pixel_extents);
    LIBRARY_FUNCTION(pango, layout_get_unknown_glyphs_count);
    LIBRARY_FUNCTION(cairo, image_surface_create_for_data);
    LIBRARY_FUNCTION(cairo, surface_destroy);
    LIBRARY_FUNCTION(cairo, create);
    LIBRARY_FUNCTION(cairo, destroy);
    LIBRARY_FUNCTION(cairo, set_source_rgb);
    LIBRARY_FUNCTION(cairo, set_line_width);
    LIBRARY_FUNCTION(cairo, set_line_join);
    LIBRARY_FUNCTION(cairo, move_to);
    LIBRARY_FUNCTION(cairo, paint);
    LIBRARY_FUNCTION(cairo, stroke);
    LIBRARY_FUNCTION(cairo, font_options_create);
    LIBRARY_FUNCTION(cairo, font_options_destroy);
    LIBRARY_FUNCTION(cairo, font_options_set_antialias);
    LIBRARY_FUNCTION(pango, cairo_context_set_font_options);
    NAMED_LIBRARY_FUNCTION(g_object_unref, release);
    NAMED_LIBRARY_FUNCTION(g_free, free);
};

const Pango& pango() {
    static const Pango library;
    return library;
}

/// One thread at a time may use it.
struct Fonts {
    Fonts() {
        // A screen's setting may ask for coloured fringes.
        cairo_font_options_t* options = pango().font_options_create();
        pango().font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
        pango().cairo_context_set_font_options(context, options);
        pango().font_options_destroy(options);
    }

    std::mutex mutex;
    PangoFontMap* map = pango().cairo_font_map_new();
    PangoContext* context = pango().font_map_create_context(map);
};

Fonts& fonts() {
    expect_lettering();
    static Fonts all;
    return all;
}

auto description_of(const std::string& font) {
    std::unique_ptr<PangoFontDescription, void (*)(PangoFontDescription*)> description(
        pango().font_description_from_string(font.c_str()), pango().font_description_free);
    if (!pango().font_description_get_family(description.get()))
        pango().font_description_set_family(description.get(), "Sans");
    return description;
}

/// From cairo's words, whose colours are multiplied by their alpha.
void straighten(Image& picture) {
    for (auto pixel = picture.bytes(); !pixel.empty(); pixel = pixel.subspan(4)) {
        std::uint32_t word = 0;
        std::memcpy(&word, pixel.data(), sizeof word);
        const std::uint32_t alpha = word >> 24;
        for (int c = 0; c < 3; ++c)
            pixel[c] = static_cast<std::uint8_t>(
                alpha == 0
                    ? 0
                    : std::min(((word >> (16 - 8 * c) & 0xFF) * 255 + alpha / 2) / alpha, 255U));
        pixel[3] = static_cast<std::uint8_t>(alpha);
    }
}

} // namespace

std::string lettering_problem() {
    return pango().problem().empty()
               ? ""
               : fmt::format("text needs Pango: {}; install the package libpangocairo-1.0-0",
                             pango().problem());
}

bool has_font(const std::string& font) {
    const std::lock_guard lock(fonts().mutex);
    const std::string wanted =
        lower_case(pango().font_description_get_family(description_of(font).get()));
    PangoFontFamily** families = nullptr;
    int count = 0;
    pango().font_map_list_families(fonts().map, &families, &count);
    const bool is_listed = std::any_of(families, families + count, [&](PangoFontFamily* family) {
        return lower_case(pango().font_family_get_name(family)) == wanted;
    });
    pango().free(static_cast<void*>(families));
    return is_listed || is_among(wanted, {"sans", "sans-serif", "serif", "mono", "monospace"});
}

Letters draw_letters(const std::string& text, const Lettering& style) {
    const std::lock_guard lock(fonts().mutex);
    const Pango& p = pango();
    const double stroke = style.outline ? std::max(style.size / 14, 1.0) : 0;
    const auto padding =
        static_cast<int>(std::ceil(std::max(stroke, style.background ? style.size / 4 : 0)));
    const std::unique_ptr<PangoLayout, void (*)(gpointer)> owned(p.layout_new(fonts().context),
                                                                 p.release);
    PangoLayout* layout = owned.get();
    const auto description = description_of(style.font);
    p.font_description_set_absolute_size(description.get(), style.size * PANGO_SCALE);
    p.layout_set_font_description(layout, description.get());
    p.layout_set_width(layout, std::clamp(style.width - 2 * padding, 1, longest_cairo_side / 2) *
                                   PANGO_SCALE);
    p.layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    p.layout_set_ellipsize(layout,
                           style.is_one_line ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_NONE);
    p.layout_set_alignment(layout, static_cast<PangoAlignment>(style.align));
    p.layout_set_text(layout, text.data(), static_cast<int>(text.size()));

    // Accents and swashes may reach beyond the lines.
    PangoRectangle ink{};
    PangoRectangle lines{};
    p.layout_get_pixel_extents(layout, &ink, &lines);
    ink = ink.width > 0 ? ink : lines;
    const int left = std::min(ink.x, lines.x) - padding;
    const int top = std::min(ink.y, lines.y) - padding;
    const Extent extent{
        std::max(std::max(ink.x + ink.width, lines.x + lines.width) + padding - left, 1),
        std::max(std::max(ink.y + ink.height, lines.y + lines.height) + padding - top, 1),
        {4, Sample::u8}};
    if (std::max(extent.width, extent.height) > longest_cairo_side ||
        extent.pixels() > most_lettered_pixels)
        throw Error(
            Fault::file,
            "the text would cover {}x{} pixels, past the limit of {} a side and 64 million in all",
            extent.width, extent.height, longest_cairo_side);

    Letters letters{Image(extent), p.layout_get_unknown_glyphs_count(layout) > 0};
    cairo_surface_t* surface =
        p.image_surface_create_for_data(letters.picture.bytes().data(), CAIRO_FORMAT_ARGB32,
                                        extent.width, extent.height, 4 * extent.width);
    cairo_t* pen = p.create(surface);
    const auto take_up = [&](const Lettering::Colour& colour) {
        p.set_source_rgb(pen, colour[0] / 255, colour[1] / 255, colour[2] / 255);
        p.move_to(pen, -left, -top);
    };
    if (style.background) {
        take_up(*style.background);
        p.paint(pen);
    }
    if (style.outline) {
        take_up(*style.outline);
        p.cairo_layout_path(pen, layout);
        p.set_line_width(pen, 2 * stroke);
        p.set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
        p.stroke(pen);
    }
    take_up(style.colour);
    p.cairo_show_layout(pen, layout);
    p.destroy(pen);
    p.surface_destroy(surface);
    straighten(letters.picture);
    return letters;
}

} // namespace clfilter
