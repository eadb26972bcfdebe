#include "layer/geometry.hpp"

#include "layer/calls.hpp"
#include "user_kernel/infer/names.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clfilter::layer {
namespace {

/// By how many items a range may exceed a picture's side, and by how many leave out its border.
constexpr std::size_t most_rounding = 256;
constexpr std::size_t widest_skipped_border = 2;
/// In a lower one, a right kernel ends where a wrong one would by chance.
constexpr std::size_t lowest_judged_picture = 12;

std::string sides_text(const std::array<std::size_t, 3>& sides, int dimensions) {
    return fmt::format("{}", fmt::join(std::span(sides).first(dimensions), "x"));
}

/// A buffer as a picture that the launch's range covers.
struct Grid {
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t pixel = 0;    ///< In bytes.
    bool is_oriented = false; ///< Names say which side is the width.
    bool has_item_per_row = false;

    /// Whether `number` is `side` in pixels, or in the bytes or samples that they have.
    [[nodiscard]] bool measures(std::size_t number, std::size_t side) const {
        return number % side == 0 && pixel % (number / side) == 0;
    }
};

Role role_of(const Slot& slot) {
    return meaning_of(slot.name()).role;
}

/// In bytes. 0 unless the buffer holds a picture of these sides, which differ.
std::size_t pixel_size(const Slot& buffer, std::size_t x, std::size_t y) {
    const std::size_t size = buffer.memory->size;
    if (x == y || x < 2 || y < 2 || size % x != 0 || size / x % y != 0)
        return 0;
    constexpr std::array<std::size_t, 8> usual{1, 2, 3, 4, 6, 8, 12, 16};
    return std::ranges::count(usual, size / x / y) > 0 ? size / x / y : 0;
}

/// A range of one dimension has an item for each pixel or each row, and only names tell the sides.
std::optional<Grid> named_grid(const KernelState& kernel, std::size_t items, const Slot& buffer) {
    const auto side = [&](Role role) {
        const auto found = std::ranges::find(kernel.slots, role, role_of);
        return found == kernel.slots.end() ? 0 : found->count().value_or(0);
    };
    const auto covers = [&](std::size_t count) {
        return items >= count && items - count <= std::min(count, 4 * most_rounding);
    };
    const std::size_t width = side(Role::width);
    const std::size_t height = side(Role::height);
    const std::size_t pixel = pixel_size(buffer, width, height);
    if (pixel == 0 || !(covers(width * height) || covers(height)))
        return std::nullopt;
    return Grid{width, height, pixel, true, !covers(width * height)};
}

std::optional<Grid> grid_of(const KernelState& kernel, const NdRange& range, const Slot& buffer) {
    if (range.dimensions > 2 || !buffer.memory || !buffer.memory->is_buffer())
        return std::nullopt;
    if (range.dimensions == 1)
        return named_grid(kernel, range.global[0], buffer);
    // Each with the role of its name.
    std::array<std::vector<std::pair<std::size_t, Role>>, 2> sides;
    for (int d = 0; d < 2; ++d) {
        const std::size_t items = range.global.at(d);
        for (const Slot& slot : kernel.slots)
            if (const auto side = slot.count();
                side && *side <= items + 2 * widest_skipped_border &&
                items - std::min(items, *side) < std::min(*side, most_rounding))
                sides.at(d).emplace_back(*side, role_of(slot));
        // The nearest fits best.
        std::ranges::stable_sort(sides.at(d), std::greater(), [](const auto& side) {
            return std::pair(side.first, side.second == Role::width || side.second == Role::height);
        });
        sides.at(d).emplace_back(items, Role::unknown);
    }
    const auto& usage = kernel.usage();
    for (const auto& [x, x_role] : sides[0]) {
        for (const auto& [y, y_role] : sides[1]) {
            const std::size_t pixel = pixel_size(buffer, x, y);
            if (pixel == 0)
                continue;
            if (x_role == Role::width || y_role == Role::height)
                return Grid{x, y, pixel, true};
            if (x_role == Role::height || y_role == Role::width ||
                (usage && usage->rows_first == true))
                return Grid{y, x, pixel, true};
            return Grid{x, y, pixel, usage && usage->rows_first.has_value()};
        }
    }
    return std::nullopt;
}

/// An argument that is `side`, and by which the kernel multiplies.
const Slot* factor_of(const KernelState& kernel, const Grid& grid, std::size_t side) {
    const auto& usage = kernel.usage();
    const auto found = std::ranges::find_if(kernel.slots, [&](const Slot& slot) {
        const auto number = slot.count();
        return number && grid.measures(*number, side) &&
               (role_of(slot) == Role::stride || (usage && usage->factors.contains(slot.name())));
    });
    return found == kernel.slots.end() ? nullptr : &*found;
}

std::string about_wrong_pitch(const Slot* culprit, const Grid& grid) {
    const std::size_t given = culprit ? culprit->count().value_or(0) : 0;
    return fmt::format(
        "{}From one row to the next is the width, {}: the index is y * width + x",
        culprit
            ? fmt::format("It multiplies by {}, and that is {}, the height{}. ",
                          culprit->short_label(), given,
                          given == grid.height ? "" : fmt::format(" times {}", given / grid.height))
            : "",
        grid.width);
}

std::string why_no_groups(cl_kernel handle, cl_device_id device, const NdRange& range) {
    using Sides = std::array<std::size_t, 3>;
    const std::string group = sides_text(range.local, range.dimensions);
    const auto required = info<Sides>(next.clGetKernelWorkGroupInfo, handle, device,
                                      CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    if (required[0] != 0 && required != range.local)
        return fmt::format("requires a work-group of {}, and is given {}",
                           sides_text(required, range.dimensions),
                           range.local[0] == 0 ? "none" : group);
    Sides whole = range.global;
    std::size_t items = 1;
    for (int d = 0; d < range.dimensions; ++d) {
        items *= range.local.at(d);
        whole.at(d) = round_up(whole.at(d), std::max<std::size_t>(range.local.at(d), 1));
    }
    if (whole != range.global)
        return fmt::format(
            "has a range of {}, which its work-group of {} does not divide. Round the "
            "range up to {} and let the kernel return for ids past the end, or pass NULL for the "
            "group",
            sides_text(range.global, range.dimensions), group, sides_text(whole, range.dimensions));
    return fmt::format(
        "has a work-group of {}, which is {} items. Here it can have from 1 to {}, and at most {} "
        "along each side",
        group, items,
        info<std::size_t>(next.clGetKernelWorkGroupInfo, handle, device, CL_KERNEL_WORK_GROUP_SIZE),
        sides_text(info<Sides>(next.clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES),
                   range.dimensions));
}

std::string why_unset(const KernelState& kernel) {
    std::vector<std::string> unset;
    for (const Slot& slot : kernel.slots)
        if (slot.state == Slot::State::unset || slot.state == Slot::State::refused)
            unset.push_back(slot.label() + (slot.state == Slot::State::refused
                                                ? ", whose clSetKernelArg has failed"
                                                : ""));
    return unset.empty() ? "has all its arguments, but the driver does not take one of them"
                         : "lacks " + join(unset, ", and ");
}

} // namespace

std::string why_no_launch(const KernelState& kernel, cl_kernel handle, cl_device_id device,
                          const NdRange& range, cl_int status) {
    const auto local_bytes =
        info<cl_ulong>(next.clGetKernelWorkGroupInfo, handle, device, CL_KERNEL_LOCAL_MEM_SIZE);
    const auto most_local = info<cl_ulong>(next.clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE);
    switch (status) {
    case CL_INVALID_KERNEL_ARGS:
        return why_unset(kernel);
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
        return why_no_groups(handle, device, range);
    case CL_INVALID_GLOBAL_WORK_SIZE:
        return fmt::format("has a range of {}; each side must be a size_t above 0",
                           sides_text(range.global, range.dimensions));
    default:
        return local_bytes > most_local
                   ? fmt::format("needs {} bytes of local memory, and the device has {}",
                                 local_bytes, most_local)
                   : "cannot run: " + usual_cause(status);
    }
}

std::string hints_on_overrun(const KernelState& kernel, const NdRange& range, const Slot& slot,
                             std::size_t reach) {
    std::string hints;
    const auto grid = grid_of(kernel, range, slot);
    const std::size_t items = range.global[0] * range.global[1] * range.global[2];
    const bool is_tall = grid && grid->height > grid->width;
    const Slot* culprit = is_tall ? factor_of(kernel, *grid, grid->height) : nullptr;
    const auto reaches_about = [&](std::size_t pixels) {
        return reach == 0 || 4 * reach > 3 * std::min(pixels * grid->pixel, band_bytes / 2);
    };
    const std::size_t excess = is_tall ? (grid->height - 1) * (grid->height - grid->width) : 0;
    if (grid && grid->has_item_per_row && items > grid->height && !culprit &&
        reaches_about((items - grid->height) * grid->width) &&
        (!is_tall || reach != excess * grid->pixel))
        return fmt::format("\nhint: the range has {} items, and {} has {} rows. If the range is "
                           "rounded up, the kernel must begin with a check such as: if (y >= "
                           "height) return;",
                           items, slot.short_label(), grid->height);
    if (is_tall && (culprit || items <= grid->width * grid->height) && reaches_about(excess))
        hints += fmt::format("\nhint: {} holds a picture of {}x{}, and its rows seem to be "
                             "taken as {} apart. {}",
                             slot.short_label(), grid->width, grid->height, grid->height,
                             about_wrong_pitch(culprit, *grid));
    const std::size_t elements =
        grid ? grid->width * grid->height
             : slot.memory->size / std::max<std::size_t>(slot.element_size(), 1);
    const auto counts_bytes = [&](const Slot& other) { return other.count() == slot.memory->size; };
    if (slot.element_size() > 1 && std::ranges::any_of(kernel.slots, counts_bytes))
        return fmt::format(
            "{}\nhint: {} has {} bytes, and the kernel is given that as a count. A buffer's size "
            "counts bytes, so multiply it by {}, the size of an element",
            hints, slot.short_label(), slot.memory->size, slot.element_size());
    if (reach > 0 && reach <= slot.element_size() && items > elements + 1)
        return hints + "\nhint: that is just one element, as when a check has > in place of >=";
    // A buffer of far fewer elements is not meant to have one for each item.
    if (items > elements && items - elements <= std::max(3 * elements, 4 * most_rounding))
        hints += fmt::format("\nhint: the range has {} items, and {} has {} bytes, which is {}. If "
                             "the range is rounded up, the "
                             "kernel must begin with a check such as: if ({}) return;",
                             sides_text(range.global, range.dimensions), slot.short_label(),
                             slot.memory->size,
                             grid ? fmt::format("{}x{} pixels", grid->width, grid->height)
                                  : counted(elements, "element"),
                             range.dimensions == 1 ? "i >= n" : "x >= width || y >= height");
    return hints;
}

std::string hints_on_crash(const KernelState& kernel, const NdRange& range) {
    std::string hints;
    for (const Slot& slot : kernel.slots) {
        if (slot.state == Slot::State::memory && !slot.memory)
            hints += fmt::format("\nhint: {} is a null pointer", slot.label());
        else if (slot.may_be_written() && slot.memory->is_buffer())
            hints += hints_on_overrun(kernel, range, slot);
    }
    return hints;
}

bool could_hide_wrong_pitch(const KernelState& kernel, const NdRange& range, const Slot& slot) {
    const auto grid = slot.may_be_written() ? grid_of(kernel, range, slot) : std::nullopt;
    return grid && grid->width > grid->height && grid->height >= lowest_judged_picture;
}

std::optional<std::string> wrong_pitch_seen(const KernelState& kernel, const NdRange& range,
                                            const Slot& slot, const Bytes& before,
                                            const Bytes& after) {
    // The last few pixels may have been given the values that they had.
    constexpr std::size_t most_unchanged = 8;
    const auto grid = grid_of(kernel, range, slot);
    if (!grid)
        return std::nullopt;
    const std::size_t width = grid->width;
    const std::size_t height = grid->height;
    const std::size_t pixel = grid->pixel;
    const std::size_t end = divide_up(
        static_cast<std::size_t>(
            before.rend() - std::mismatch(before.rbegin(), before.rend(), after.rbegin()).first),
        pixel);
    const Slot* culprit = factor_of(kernel, *grid, height);
    // A range of one dimension may well be meant for any part of a picture.
    const bool is_flat = range.dimensions == 1;
    for (std::size_t border = 0; border <= (is_flat ? 0 : widest_skipped_border); ++border) {
        const std::size_t expected = (height - 1 - border) * height + width - border;
        if (end > expected || end + (is_flat ? 0 : most_unchanged) < expected ||
            end <= (height - border) * height)
            continue;
        std::size_t changed = 0;
        for (std::size_t at = 0; at < end * pixel; at += pixel)
            changed += std::memcmp(&before[at], &after[at], pixel) != 0 ? 1 : 0;
        // A right kernel may fill some of the rows, or of the columns, or draw a few pixels.
        const bool ends_a_row =
            (end + border) % width == 0 || end % width == 0 || end % height == 0;
        if (2 * changed < end || end == height * height || (ends_a_row && !culprit))
            break;
        return fmt::format(
            "writes the rows of {} only {} pixels apart, although it holds a picture of "
            "{}x{}. So they overlap, and its last {}% is never written\nhint: {}",
            slot.short_label(), height, width, height, 100 - 100 * expected / (width * height),
            about_wrong_pitch(culprit, *grid));
    }
    return std::nullopt;
}

std::optional<std::string> wrong_pitch_named(const KernelState& kernel, const NdRange& range) {
    // What an output is given shows in what is written.
    std::optional<Grid> grid;
    for (const Slot& buffer : kernel.slots)
        grid = grid || buffer.may_be_written() ? grid : grid_of(kernel, range, buffer);
    // In one dimension it may be a matrix that is stored by columns.
    if (!grid || !grid->is_oriented || range.dimensions == 1)
        return std::nullopt;
    const Slot* culprit = nullptr;
    for (const Slot& slot : kernel.slots) {
        const NameMeaning meaning = meaning_of(slot.name());
        const auto number = meaning.role == Role::stride ? slot.count() : std::nullopt;
        // With a pitch for each side it may be a transposition.
        if (number && grid->measures(*number, grid->width))
            return std::nullopt;
        if (number && grid->measures(*number, grid->height) && meaning.direction != Direction::out)
            culprit = &slot;
    }
    // A buffer may have been made for rows that are padded to that pitch.
    const auto is_padded = [&](const Slot& slot) {
        return slot.memory && grid->height > grid->width &&
               slot.memory->size % (grid->height * grid->height) == 0 &&
               slot.memory->size % (grid->width * grid->height) != 0;
    };
    if (!culprit || std::ranges::any_of(kernel.slots, is_padded))
        return std::nullopt;
    return fmt::format("seems to have a wrong row pitch for a picture of {}x{}\nhint: {}",
                       grid->width, grid->height, about_wrong_pitch(culprit, *grid));
}

} // namespace clfilter::layer
