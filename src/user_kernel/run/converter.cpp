#include "user_kernel/run/converter.hpp"

#include "image/numbers.hpp"

#include <fmt/format.h>

namespace clfilter {
namespace {

using Use = Arguments::Use;

/// From this many pixels on, a build for the two forms is worth its time.
constexpr std::size_t many_pixels = 100'000;

bool has_alpha(const Storage& form) {
    return form.layout <= Layout::bgra || form.layout == Layout::gray_alpha;
}

/// From one pixel of a row to the next.
int pixel_step(const Storage& form) {
    const int samples = form.layout == Layout::planar       ? 1
                        : form.layout == Layout::gray_alpha ? 2
                                                            : form.channels();
    return samples * static_cast<int>(size_of(form.sample));
}

std::array<std::int32_t, 3> descriptor(const Storage& form) {
    const Scalar sample = form.sample == Scalar::i8 ? Scalar::u8 : form.sample;
    return {static_cast<int>(form.layout), static_cast<int>(sample), form.white};
}

bool has_same_columns(const Conversion& c) {
    return c.left == 0 && c.from.info.width == c.to.info.width;
}

bool has_rows_inside(const Conversion& c) {
    return c.top + c.to.info.begin >= 0 && c.top + c.to.info.end <= c.from.info.height;
}

bool is_plain_move(const Conversion& c) {
    const Storage& form = c.from.form;
    const PlaneInfo& from = c.from.info;
    const auto is_alike = [&](const PixelView& other) {
        return descriptor(other.form) == descriptor(form) && other.info.width == from.width;
    };
    return is_alike(c.to) && c.left == 0 && !c.examines && form.layout != Layout::planar &&
           has_rows_inside(c) &&
           (from.width * pixel_step(form) | from.pitch | from.left) % 4 == 0 &&
           (!has_alpha(form) || (pixel_step(form) == 4 && form.sample <= Scalar::i8)) &&
           (!c.alpha || (is_alike(*c.alpha) && c.alpha->info.height == from.height));
}

int alpha_rule(const Conversion& c) {
    return c.carries_alpha || !has_alpha(c.to.form) ? ALPHA_CARRIED
           : !c.alpha                               ? ALPHA_OPAQUE
           : c.alpha_tally                          ? ALPHA_UNLESS_OPAQUE
                                                    : ALPHA_OF_PLANE;
}

} // namespace

PixelView PixelView::of_plane(const Operand& plane, Border border) {
    constexpr std::array layouts{Layout::gray, Layout::gray_alpha, Layout::rgb, Layout::rgba};
    const PlaneLayout& layout = plane.layout.value();
    const PixelFormat format = layout.extent.format;
    return {plane.buffer,
            layout.info(plane.rows, border),
            {layouts.at(format.channels - 1), scalar_for(format.sample),
             static_cast<int>(format.white())}};
}

PixelView PixelView::to_read(const Buffer& buffer, const Storage& storage, ImageSize told, Pad pad,
                             ImageSize size, int top, Border border) {
    PixelView view = to_write(buffer, storage, told, pad);
    view.info.left = pad.x * pixel_step(storage);
    view.info.width = size.width;
    view.info.height = size.height;
    view.info.origin = top - pad.y;
    view.info.border = static_cast<int>(border);
    return view;
}

PixelView PixelView::to_write(const Buffer& buffer, const Storage& storage, ImageSize told,
                              Pad pad) {
    const auto [width, height] = pad.around(told);
    return {buffer,
            {.pitch = width * pixel_step(storage),
             .width = width,
             .height = height,
             .capacity = height,
             .end = height},
            storage};
}

PixelConverter::PixelConverter(Executor& executor, Shape shape)
    : executor_(executor), on_gpu_(shape == Shape::gpu),
      tally_(executor.small_buffer(sizeof(Tally))) {
    executor.queue().zero(*tally_, 0, sizeof(Tally));
}

void PixelConverter::run(const Conversion& conversion) {
    if (is_plain_move(conversion))
        move_words(conversion);
    else
        convert_pixels(conversion);
}

Tally PixelConverter::tally() const {
    Tally tally{};
    executor_.queue().read(*tally_, 0,
                           {reinterpret_cast<std::uint8_t*>(tally.data()), sizeof tally});
    return tally;
}

void PixelConverter::move_words(const Conversion& c) {
    const int words = c.to.info.width * pixel_step(c.to.form) / 4;
    launch("move_words", {}, c, words, [&](Arguments& arguments) {
        arguments.set("has_twin", c.twin ? 1 : 0);
        arguments.set("words", words);
        arguments.set("alpha_bits", has_alpha(c.to.form) ? ~0xFFFFFF : 0);
    });
}

void PixelConverter::convert_pixels(const Conversion& c) {
    std::vector<std::string> defines;
    const bool is_large = std::size_t{1} * c.from.info.width * c.from.info.height >= many_pixels;
    const bool writes_twin =
        c.twin && is_large && has_same_columns(c) && has_rows_inside(c) && !c.alpha;
    if (is_large)
        defines = {fmt::format("HAS_TWIN={:d}", writes_twin),
                   fmt::format("IN_FORM={}", fmt::join(descriptor(c.from.form), ",")),
                   fmt::format("OUT_FORM={}", fmt::join(descriptor(c.to.form), ",")),
                   fmt::format("ALPHA_RULE={}", alpha_rule(c)),
                   fmt::format("SAMPLES={:d}", c.examines),
                   fmt::format("SAME_COLUMNS={:d}", has_same_columns(c) && has_rows_inside(c))};
    launch("convert_pixels", defines, c, c.to.info.width, [&](Arguments& arguments) {
        arguments.set("in_form", descriptor(c.from.form));
        arguments.set("out_form", descriptor(c.to.form));
        arguments.set("alpha_form", descriptor(c.alpha.value_or(c.from).form));
        arguments.set("left", c.left);
        arguments.set("samples", c.examines ? 1 : 0);
    });
    if (c.twin && !writes_twin)
        executor_.queue().copy(c.to.buffer, *c.twin, c.twin->size());
}

void PixelConverter::launch(const std::string& name, std::vector<std::string> defines,
                            const Conversion& c, int columns,
                            const std::function<void(Arguments&)>& add) {
    const int tile_rows = on_gpu_ ? 8 : 1;
    defines.push_back(fmt::format("TILE_COLUMNS={}", on_gpu_ ? 1 : longest_side * 16));
    defines.push_back(fmt::format("TILE_ROWS={}", tile_rows));
    const Program& program =
        *executor_.builtin_programs({{"engine/" + name, std::move(defines)}}).front();

    Arguments arguments(signature_in(program, name));
    const PixelView& alpha = c.alpha ? *c.alpha : c.from;
    arguments.set_plane("in", c.from.buffer, c.from.info, Use::read);
    arguments.set_plane("out", c.to.buffer, c.to.info, Use::write);
    arguments.set_plane("alpha", alpha.buffer, alpha.info, Use::read);
    arguments.set_array("twin", c.twin.value_or(c.to.buffer), Scalar::u8, Use::write);
    arguments.set("top", c.top);
    arguments.set("alpha_rule", alpha_rule(c));
    arguments.set_array("found", c.alpha_tally.value_or(*tally_), Scalar::u32, Use::read);
    arguments.set_array("tally", *tally_, Scalar::u32, Use::write);
    add(arguments);

    Kernel& kernel = executor_.kernel(program, name);
    const std::size_t group = std::min<std::size_t>(on_gpu_ ? 256 : 1, kernel.largest_group());
    executor_.queue().launch(
        kernel, arguments.values(),
        {.global = {round_up<std::size_t>(on_gpu_ ? columns : 1, group),
                    divide_up<std::size_t>(c.to.info.end - c.to.info.begin, tile_rows)},
         .local = {group, 1}});
}

} // namespace clfilter
