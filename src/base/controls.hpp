#pragma once

#include <fmt/format.h>

#include <string>

namespace clfilter {

/// What a user can set or start, for a message to point at. Only the front end knows its spelling.
enum class Control {
    allow_loss,
    axes,
    base,
    border,
    check_command,
    depth,
    device,
    filter,
    filters_command,
    format,
    global_size,
    in_place,
    include,
    include_folder,
    jobs,
    join,
    labels,
    launch_command,
    lenient,
    max_memory,
    max_pixels,
    nodata,
    nul_ended,
    out_axes,
    output,
    page,
    palette,
    recording_size,
    select,
    sheet,
    skip_existing,
    split,
    suffix,
    timeout,
    update,
};

/// Call before any thread starts. Until then every control is "the setting for that".
void name_controls_by(const char* (*namer)(Control));
std::string name_of(Control control);

} // namespace clfilter

template <>
struct fmt::formatter<clfilter::Control> : fmt::formatter<fmt::string_view> {
    auto format(clfilter::Control control, format_context& context) const {
        return fmt::formatter<fmt::string_view>::format(clfilter::name_of(control), context);
    }
};
