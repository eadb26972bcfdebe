#include "batch/output_plan.hpp"

#include "base/controls.hpp"
#include "base/os/file_status.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/paths.hpp"
#include "base/text.hpp"
#include "batch/output_conflicts.hpp"
#include "batch/output_names.hpp"
#include "codec/formats.hpp"
#include "codec/image_reader.hpp"

namespace clfilter {
namespace {

bool is_animation(const Entry& entry) {
    try {
        Reporter silent;
        return !entry.held && !entry.is_pipe() && ImageReader(entry.path, {}, silent).pages() > 1;
    } catch (const Error&) {
        return true; // It keeps its name, and the work reports why it cannot be read.
    }
}

std::string name_in_folder(const Entry& entry, const Destination& destination) {
    const std::string_view relative =
        entry.path == standard_stream ? "frame.png" : entry.relative();
    const FileFormat* own = writable_format(extension_of(relative));
    const bool needs_png =
        destination.extension.empty() &&
        (is_only_read(extension_of(relative)) ||
         (own && own->is_indexed &&
          (destination.splits || destination.takes_one_page || !is_animation(entry))));
    return saved_name(
        as_prefix(destination.path).append(relative),
        {.suffix = destination.suffix, .format = needs_png ? "png" : destination.extension});
}

} // namespace

bool Destination::is_folder(const Selection& selection) const {
    const bool from_stdin =
        selection.is_one_file() && selection.given.empty() && selection.paths[0] == standard_stream;
    if (updates && (in_place || skip_existing || AtomicFile::names_stream(path)))
        throw Error(
            Fault::usage,
            "{} compares output files with their inputs, so it does not go with {}, {} or a stream",
            Control::update, Control::in_place, Control::skip_existing);
    if (gathers)
        return false;
    const Control joiner = sheet_columns ? Control::sheet : Control::join;
    if (in_place) {
        if (joins || splits)
            throw Error(Fault::usage, "{} keeps each file's pages, so it does not go with {} or {}",
                        Control::in_place, joiner, Control::split);
        if (!path.empty() || !extension.empty() || !suffix.empty() || skip_existing || from_stdin)
            throw Error(Fault::usage,
                        "{} replaces each input file in its own format, so it does not go with {}, "
                        "{}, {}, {} or -",
                        Control::in_place, Control::output, Control::format, Control::suffix,
                        Control::skip_existing);
        return false;
    }
    if (path.empty())
        throw Error(Fault::usage, "an output is needed, such as {} edges.png or {} folder/",
                    Control::output, Control::output);
    std::error_code absent;
    const bool named_so =
        path != standard_stream && (ends_as_folder(path) || fs::is_directory(path, absent));
    if (joins) {
        if (splits || !suffix.empty() || named_so)
            throw Error(Fault::usage,
                        "{} writes one file, such as {} {}, so it does not go with a folder as "
                        "the output, {} or {}",
                        joiner, Control::output, sheet_columns ? "sheet.png" : "stack.tif",
                        Control::suffix, Control::split);
        return false;
    }
    if (selection.is_one_file() && !named_so) {
        if (!suffix.empty())
            throw Error(Fault::usage, "{} needs a folder as the output, such as {} folder/",
                        Control::suffix, Control::output);
        return false;
    }
    if (from_stdin && !splits)
        throw Error(Fault::usage, "standard input has no name to keep")
            .with_hint("give {} the name of a file, or add {} for a file of each frame",
                       Control::output, Control::split);
    if (const FileFormat* named = writable_format(extension_of(path));
        !named_so && named && named->is_document)
        throw Error(Fault::usage, About{printable(path)},
                    "several inputs become one document only with {}", Control::join);
    if (!named_so &&
        (path == standard_stream || has_image_extension(path) || fs::exists(path, absent)))
        throw Error(Fault::usage, About{printable(path)},
                    "a folder or several inputs need a folder as the output, such as {} out/",
                    Control::output);
    return true;
}

std::vector<Entry> plan_outputs(const Selection& selection, const Destination& destination,
                                const FoldsCase& folds, const ChainFiles& chain) {
    if (destination.measures || destination.has_arrays()) {
        if (!chain.savings.empty())
            throw Error(Fault::usage, "save makes its name from the output's, and there is none");
        std::vector<Entry> entries = list_entries(selection);
        keep_shard(entries, selection.shard);
        for (Entry& entry : entries)
            entry.output = destination.has_arrays() ? entry.path : "";
        return entries;
    }
    const bool to_folder = destination.is_folder(selection);
    const bool to_stream = AtomicFile::names_stream(destination.path);
    if (!selection.base.empty() && !to_folder)
        throw Error(Fault::usage, "{} needs a folder as the output, such as {} folder/",
                    Control::base, Control::output);
    if (destination.in_place && !chain.savings.empty())
        throw Error(
            Fault::usage,
            "save does not go with {}, since a repeated run would take its files for inputs",
            Control::in_place);
    if (to_stream && !chain.savings.empty() && !destination.sheet_columns)
        throw Error(Fault::usage,
                    "save makes its name from the output's, so it needs a file as the output");
    std::vector<Entry> entries =
        list_entries(selection, to_folder ? destination.path : "", destination.joins);
    for (Entry& entry : entries) {
        if (!entry.is_wanted())
            continue;
        entry.output = to_folder              ? name_in_folder(entry, destination)
                       : destination.in_place ? entry.path
                                              : destination.path;
        if (destination.splits && !to_stream)
            entry.unnumbered = std::exchange(entry.output, page_name(entry.output, 1));
        // An earlier run has made it from another input.
        if (chain.is_own_result && chain.is_own_result(entry.output) &&
            is_same_file(entry.path, entry.output)) {
            entry.skip = Skip::exists;
            entry.output.clear();
        }
    }
    settle_conflicts(entries, destination, folds, chain);

    for (Entry& entry : entries)
        if (entry.is_wanted() && !entry.unnumbered.empty())
            entry.output = page_name(entry.unnumbered, destination.first_page);
    keep_shard(entries, selection.shard);
    // Only the work can tell whether all pages of a file are there.
    if (destination.skip_existing && !to_stream && !destination.splits)
        for (Entry& entry : entries)
            if (entry.is_wanted() && all_exist(names_for(entry.output, chain.savings)))
                entry.skip = Skip::exists;
    return entries;
}

} // namespace clfilter
