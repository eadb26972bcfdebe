#include "runtime/job_settings.hpp"

#include "base/controls.hpp"
#include "base/os/filesystem.hpp"
#include "codec/formats.hpp"
#include "runtime/kept_coding.hpp"

namespace clfilter {

const FileFormat* JobSettings::format_for(const std::string& output) const {
    return format || write.in_place ? format : writable_format(extension_of(output));
}

const FileFormat& JobSettings::format_for(const std::string& output, ImageReader& input) const {
    if (const FileFormat* known = format_for(output))
        return *known;
    // A file that is replaced keeps its format, even if its name tells another.
    if (const FileFormat* named = writable_format(extension_of(output));
        named && input.is_in(*named))
        return *named;
    // A still picture need not lose colours to a palette.
    if (input.format().writer &&
        (!input.format().is_indexed || input.pages() > 1 || write.in_place))
        return input.format();
    if (write.in_place)
        throw Error(Fault::file, About{input.file().name()},
                    "{} cannot be written, so it cannot be replaced", input.format().name)
            .with_hint("use {}", Control::output);
    return *writable_format("png");
}

const FileFormat* JobSettings::copied_format(const std::string& output, ImageReader& input) const {
    if (!is_unfiltered)
        return nullptr;
    const FileFormat& wanted =
        write.in_place && !format ? input.format() : format_for(output, input);
    return is_copied(input, wanted, write) ? &wanted : nullptr;
}

ReadOptions JobSettings::read_for(const std::string& output) const {
    ReadOptions options = read;
    const FileFormat* known = format_for(output);
    const Stage& first = earlier_stages.empty() ? stage : earlier_stages[0];
    options.bands_apart = reads_bands_apart(first, known);
    options.finds_highest = first.compares_levels;
    CodeWish& codes = options.codes;
    codes.only_moved = first.only_moves && !(known && known->is_memory);
    codes.converts = write.depth || write.palette > WriteOptions::kept_palette;
    codes.fills = first.fills;
    if (first.projection) // Its results wait in memory.
        return options;
    codes.outputs = {known};
    for (const Saving& saving : savings)
        codes.outputs.push_back(saving.format.empty() ? known : writable_format(saving.format));
    return options;
}

ReadOptions JobSettings::read_for(const Entry& entry) const {
    ReadOptions options = aimed_at(entry, read_for(entry.output));
    options.companions = companions && !entry.held ? companions->of(entry.path) : nullptr;
    return options;
}

ReadOptions aimed_at(const Entry& entry, ReadOptions options) {
    options.held = entry.held;
    const auto name = fs::path(entry.relative()).replace_extension().lexically_normal();
    options.identity = {entry.held || entry.index ? "" : name.string(), entry.index};
    return options;
}

bool JobSettings::reads_bands_apart(const Stage& reader, const FileFormat* output) const {
    const bool can_keep_bands =
        reader.projection || ((!output || output->holds_bands) && write.depth != 1);
    return reader.picks_bands ||
           (can_keep_bands && !reader.picks_colours && !reader.follows_content);
}

} // namespace clfilter
