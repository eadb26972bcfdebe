#pragma once

#include "engine/executor.hpp"
#include "filters/filter.hpp"
#include "runtime/coders.hpp"
#include "runtime/picture_files.hpp"

namespace clfilter {

/// What is the same for every file of a run.
struct JobSettings {
    ReadOptions read;
    WriteOptions write;
    RunOptions run;
    /// Null for the one that the output's extension names, or failing that the input's own.
    const FileFormat* format = nullptr;
    bool allow_loss = false; ///< Whether a file is replaced although a part of it is lost.
    /// Where a file is coded, if it allows that. Nothing for where that is faster.
    std::optional<Site> codec;
    bool is_unfiltered = false; ///< Whether the user gave no filter, not even `copy`.
    bool make_folders = false;
    /// Whether decoder and encoder get threads of their own. That costs two copies of each row,
    /// so it pays only if cores would otherwise be idle.
    bool overlap = false;
    bool picks_colours = false;   ///< See `Links::picks_colours`.
    bool picks_bands = false;     ///< See `Links::picks_bands`.
    bool follows_content = false; ///< See `Links::follows_content`.
    std::vector<Saving> savings;
    std::shared_ptr<const PictureFiles> pictures;

    /// Null if only the input can tell.
    [[nodiscard]] const FileFormat* format_for(const std::string& output) const;
    [[nodiscard]] const FileFormat& format_for(const std::string& output, ImageReader& input) const;
    /// The input's format, if its coded picture is to be copied to `output`; or else null.
    [[nodiscard]] const FileFormat* copied_format(const std::string& output,
                                                  ImageReader& input) const;
    /// `read`, for an input whose result goes to `output`.
    [[nodiscard]] ReadOptions read_for(const std::string& output) const;
};

} // namespace clfilter
