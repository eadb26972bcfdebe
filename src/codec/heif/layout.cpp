#include "codec/heif/layout.hpp"

#include "base/text.hpp"
#include "codec/heif/ycbcr.hpp"

namespace clfilter::heif {
namespace {

/// Zeros if it states none.
std::pair<int, int> stated_size(const Item& item) {
    const Property* ispe = item.property("ispe");
    const int width = ispe ? side_from_header(big_endian(ispe->body, 4, 4)) : 0;
    const int height = ispe ? side_from_header(big_endian(ispe->body, 8, 4)) : 0;
    return width > 0 && height > 0 ? std::pair(width, height) : std::pair(0, 0);
}

std::optional<Codes> stated_codes(const Item& item) {
    const Property* colr = item.property("colr", "nclx");
    if (!colr || colr->body.size() < 11)
        return std::nullopt;
    const auto code = [&](std::size_t at) {
        return static_cast<int>(std::min(big_endian(colr->body, at, 2), 255U));
    };
    return Codes{code(4), code(6), code(8), big_endian(colr->body, 10, 1) >= 0x80};
}

std::string_view stated_profile(const Item& item) {
    for (const std::string_view kind : {"prof", "rICC"})
        if (const Property* colr = item.property("colr", kind))
            return colr->body.substr(4);
    return {};
}

/// The container's codes count, and the stream's where those specify nothing.
Codes merged_codes(const std::optional<Codes>& stated, const Codes& own) {
    if (!stated)
        return own;
    const auto either = [](int first, int second) {
        return first == Codes::unspecified ? second : first;
    };
    return {either(stated->primaries, own.primaries), either(stated->curve, own.curve),
            either(stated->matrix, own.matrix), stated->is_full};
}

/// What an item takes over from the one that it is a part of.
struct Heritage {
    int depth = 0;
    bool is_alpha = false;
    std::optional<Codes> codes;
    const Item* grid = nullptr;
};

class Planner {
public:
    Planner(const Container& container, const Limits& limits)
        : container_(container), file_(container.file()), limits_(limits) {}

    Layout plan(const Item& item, Heritage heritage) {
        constexpr int deepest = 8;
        if (++heritage.depth > deepest)
            file_.fail(fmt::format("its pictures are derived more than {} deep", deepest));
        count_picture();
        check_properties(item);
        const Item* grid = std::exchange(heritage.grid, nullptr);
        if (!heritage.codes)
            heritage.codes = stated_codes(item);
        Layout layout = item.type == "grid"   ? plan_grid(item, heritage)
                        : item.type == "iovl" ? plan_overlay(item, heritage)
                        : item.is_derived()   ? plan_identity(item, heritage)
                                              : plan_coded(item, heritage);
        if (const std::string_view own = stated_profile(item); !own.empty())
            layout.profile = own;
        layout.view = has_own_moves(item, grid) ? view_of(file_, item, layout.width, layout.height)
                                                : View{{0, 0, layout.width, layout.height}};
        if (const Item* alpha = heritage.is_alpha ? nullptr : alpha_of(container_, item)) {
            add_alpha(layout, *alpha, {heritage.depth, true, {}, grid});
            layout.is_premultiplied = !item.linked("prem").empty();
        }
        layout.place = {0, 0, layout.view.width(), layout.view.height()};
        return layout;
    }

private:
    /// libavif 0.11 repeats a grid's moves on each of its tiles.
    static bool has_own_moves(const Item& item, const Item* grid) {
        return !moves_of(item).empty() && (!grid || moves_of(item) != moves_of(*grid));
    }

    void count_picture() {
        constexpr std::size_t most = 70'000;
        if (++pictures_ > most)
            file_.fail(fmt::format("a picture in it is made of more than {} others", most));
    }

    void check_properties(const Item& item) const {
        if (!item.linked("pred").empty())
            fail_unsupported(file_, "a picture that is predicted from another");
        for (const Property& each : item.properties)
            if (each.type == "iscl" ||
                (each.is_unknown_need() && (item.is_derived() || item.is_hevc_or_av1())))
                fail_unsupported(file_, fmt::format("its property {}", quote(each.type)));
    }

    Layout sized(int width, int height) {
        if (std::min(width, height) < 1)
            fail_damaged(file_, "a picture in it has no pixels");
        limits_.check_size(file_.name(), {width, height});
        return {.width = width, .height = height};
    }

    const Coding& coding_of(const Item& item) {
        auto found = codings_.find(item.id);
        if (found == codings_.end()) {
            found = codings_.emplace(item.id, playable(container_, item).coding).first;
            sized(found->second.frame_width, found->second.frame_height);
        }
        return found->second;
    }

    /// Sums up `part`, which is the first or a further one, in `whole`.
    static void absorb(Layout& whole, const Layout& part, bool is_first) {
        if (is_first) {
            whole.codes = part.codes;
            whole.profile = part.profile;
            whole.chroma = part.chroma;
            whole.quantizer = part.quantizer;
        }
        whole.is_grey &= part.is_grey;
        whole.is_lossless &= part.is_lossless;
        whole.bits = std::max(whole.bits, part.bits);
        whole.quantizer = std::min(whole.quantizer, part.quantizer);
    }

    void add_part(Layout& canvas, Layout part) {
        part_pixels_ += Extent{part.width, part.height}.pixels();
        if (part_pixels_ / 4 > limits_.pixels)
            file_.fail("its parts have more than 4 times the limit of pixels");
        absorb(canvas, part, canvas.parts.empty());
        canvas.parts.push_back(std::move(part));
    }

    Layout plan_coded(const Item& item, const Heritage& heritage) {
        const Coding& coding = coding_of(item);
        const Sampling& sampling = coding.sampling;
        Layout layout = sized(sampling.width, sampling.height);
        layout.tiles = {&item};
        layout.coding = coding;
        layout.codes = merged_codes(heritage.codes, coding.codes);
        if (!item.is_hevc_or_av1()) {
            layout.codes.matrix = matrix::identity;
            layout.codes.is_full = true;
        }
        if (heritage.is_alpha) { // Only its luma counts, and only its stream says the range.
            layout.coding.sampling = {sampling.width, sampling.height, sampling.bits, true};
            layout.codes = {.is_full = coding.codes.is_full || !coding.states_range};
        }
        const auto converter = ColourConverter::of(layout.coding.sampling, layout.codes);
        if (!converter)
            fail_unsupported(file_, fmt::format("its colour matrix, {},", layout.codes.matrix));
        layout.bits = converter->bits();
        layout.is_grey = layout.coding.sampling.is_grey;
        layout.chroma = layout.coding.sampling;
        layout.quantizer = coding.quantizer;
        layout.is_lossless = coding.quantizer == 0 && layout.chroma.shift_x == 0;
        return fit_to_stated_size(item, std::move(layout));
    }

    Layout fit_to_stated_size(const Item& item, Layout layout) {
        const auto [width, height] = stated_size(item);
        // Some programs state the size after the turn or the crop.
        const View view = view_of(file_, item, layout.width, layout.height);
        if (width == 0 || (width == layout.width && height == layout.height) ||
            (width == view.width() && height == view.height()))
            return layout;
        if (item.type == "av01") { // Its frame may be coded smaller than it is shown.
            Layout canvas = sized(width, height);
            layout.view = {{0, 0, layout.width, layout.height}};
            layout.place = {0, 0, width, height};
            add_part(canvas, std::move(layout));
            return canvas;
        }
        constexpr int largest_block = 64;
        if (std::min(layout.width - width, layout.height - height) < 0 ||
            std::max(layout.width - width, layout.height - height) >= largest_block)
            fail_damaged(file_, "its image data has another size than its header says");
        layout.width = width;
        layout.height = height;
        return layout;
    }

    Layout plan_identity(const Item& item, const Heritage& heritage) {
        if (item.linked("dimg").empty())
            fail_damaged(file_, "a derived picture in it has no source");
        // The first source of a tone map is the picture for ordinary screens, in its own colours.
        const bool is_map = item.type == "tmap";
        Layout part = plan(container_.item(item.linked("dimg")[0]),
                           is_map ? Heritage{heritage.depth} : heritage);
        Layout canvas = sized(part.place.width, part.place.height);
        canvas.has_alpha = part.has_alpha;
        canvas.fill[3] = part.has_alpha ? 0 : 1;
        add_part(canvas, std::move(part));
        return canvas;
    }

    Layout plan_grid(const Item& item, Heritage heritage) {
        const std::string data = container_.data(item);
        BoxReader fields(file_, {"grid", data});
        const std::size_t side_size = (fields.number(2) & 1) != 0 ? 4 : 2;
        const int rows = static_cast<int>(fields.number(1)) + 1;
        const int columns = static_cast<int>(fields.number(1)) + 1;
        const int width = side_from_header(fields.number(side_size));
        Layout grid = sized(width, side_from_header(fields.number(side_size)));
        const std::span<const ItemId> tiles = item.linked("dimg");
        if (std::ssize(tiles) != rows * columns)
            fail_damaged(file_, "its grid has another number of tiles than it says");

        heritage.grid = &item;
        Layout first = plan(container_.item(tiles[0]), heritage);
        const Window cell = first.place;
        if (cell.width * columns < grid.width || cell.height * rows < grid.height)
            fail_damaged(file_, "the tiles of its grid do not cover it");
        std::vector<Layout> cells;
        for (int y = 0; y * cell.height < grid.height; ++y) {
            for (int x = 0; x * cell.width < grid.width; ++x) {
                Layout tile =
                    x + y == 0 ? first : plan(container_.item(tiles[y * columns + x]), heritage);
                tile.place.left = x * cell.width;
                tile.place.top = y * cell.height;
                if (tile.place.width < std::min(cell.width, grid.width - tile.place.left) ||
                    tile.place.height < std::min(cell.height, grid.height - tile.place.top))
                    fail_damaged(file_, "the tiles of its grid do not cover it");
                grid.columns = x + 1;
                cells.push_back(std::move(tile));
            }
        }
        const bool are_alike = std::ranges::all_of(cells, [&](const Layout& tile) {
            return is_plain_tile(tile) && tile.coding.sampling == first.coding.sampling &&
                   tile.codes == first.codes;
        });
        for (Layout& tile : cells) {
            grid.has_alpha |= tile.has_alpha;
            if (are_alike)
                add_tile(grid, tile);
            else
                add_part(grid, std::move(tile));
        }
        grid.fill[3] = 0;
        return grid;
    }

    /// Whether its planes can be copied into those of its grid.
    static bool is_plain_tile(const Layout& tile) {
        const Sampling& sampling = tile.coding.sampling;
        return tile.tiles.size() == 1 && !tile.has_alpha && tile.view.orientation() == 1 &&
               tile.view.window == Window{0, 0, sampling.width, sampling.height} &&
               (tile.place.left & sampling.shift_x) == 0 &&
               (tile.place.top & sampling.shift_y) == 0;
    }

    static void add_tile(Layout& grid, const Layout& tile) {
        absorb(grid, tile, grid.tiles.empty());
        grid.tiles.push_back(tile.tiles[0]);
        const Coding before = std::exchange(grid.coding, tile.coding);
        grid.coding.frames = std::max(before.frames, tile.coding.frames);
        grid.coding.frame_width = std::max(before.frame_width, tile.coding.frame_width);
        grid.coding.frame_height = std::max(before.frame_height, tile.coding.frame_height);
    }

    Layout plan_overlay(const Item& item, const Heritage& heritage) {
        const std::string data = container_.data(item);
        BoxReader fields(file_, {"iovl", data});
        const std::size_t side_size = (fields.number(2) & 1) != 0 ? 4 : 2;
        std::array<float, 4> fill{};
        for (float& value : fill)
            value = static_cast<float>(fields.number(2)) / 0xFFFF;
        const int width = side_from_header(fields.number(side_size));
        Layout canvas = sized(width, side_from_header(fields.number(side_size)));
        canvas.fill = fill;
        canvas.is_grey = heritage.is_alpha || (fill[0] == fill[1] && fill[0] == fill[2]);
        canvas.has_alpha = fill[3] < 1;
        for (const ItemId id : item.linked("dimg")) {
            Layout part = plan(container_.item(id), heritage);
            Window& place = part.place;
            place.left = std::clamp(fields.signed_number(side_size), -longest_side, longest_side);
            place.top = std::clamp(fields.signed_number(side_size), -longest_side, longest_side);
            if (!part.has_alpha && std::max(place.left, place.top) <= 0 &&
                place.left + place.width >= canvas.width &&
                place.top + place.height >= canvas.height)
                canvas.has_alpha = false;
            add_part(canvas, std::move(part));
        }
        return canvas;
    }

    void add_alpha(Layout& layout, const Item& item, const Heritage& heritage) {
        Layout alpha = plan(item, heritage);
        const View& view = layout.view;
        const auto has_size = [&](int width, int height) {
            return alpha.width == width && alpha.height == height;
        };
        // libavif before 1.2 leaves a picture's moves off its alpha, and means them for both.
        if (has_own_moves(item, heritage.grid) ||
            (!has_size(layout.width, layout.height) && has_size(view.width(), view.height()))) {
            alpha.view.undo_turn_of(view);
        } else if (!has_size(view.window.width, view.window.height)) {
            const auto cut = [](int start, int length, std::int64_t to, int from) {
                return std::pair(static_cast<int>(start * to / from),
                                 static_cast<int>(std::max<std::int64_t>(length * to / from, 1)));
            };
            Window& part = alpha.view.window;
            std::tie(part.left, part.width) =
                cut(view.window.left, view.window.width, alpha.width, layout.width);
            std::tie(part.top, part.height) =
                cut(view.window.top, view.window.height, alpha.height, layout.height);
        }
        alpha.place = {0, 0, view.window.width, view.window.height};
        layout.has_alpha = true;
        layout.bits = std::max(layout.bits, alpha.bits);
        layout.alpha.push_back(std::move(alpha));
    }

    const Container& container_;
    const InputFile& file_;
    const Limits& limits_;
    std::map<ItemId, Coding> codings_;
    std::size_t pictures_ = 0;
    std::uint64_t part_pixels_ = 0;
};

} // namespace

Layout layout_of(const Container& container, const Item& item, const Limits& limits) {
    return Planner(container, limits).plan(item, {});
}

const Item* alpha_of(const Container& container, const Item& item) {
    for (const Item* each : container.linked_to(item, "auxl"))
        if (each->is_alpha())
            return each;
    return nullptr;
}

Playable playable(const Container& container, const Item& item) {
    const auto [width, height] = stated_size(item);
    std::string data = container.data(item);
    if (item.is_hevc_or_av1())
        return (item.type == "hvc1" ? playable_hevc : playable_av1)(container.file(), item, data,
                                                                    width, height);
    const Property* pixi = item.property("pixi");
    const int bits = std::clamp(static_cast<int>(pixi ? big_endian(pixi->body, 5, 1) : 8), 8, 16);
    return {{"", std::move(data)},
            {.sampling = {width, height, bits},
             .codes = {.is_full = true},
             .frame_width = width,
             .frame_height = height}};
}

} // namespace clfilter::heif
