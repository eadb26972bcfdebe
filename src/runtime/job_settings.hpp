#pragma once

#include "batch/linked_outputs.hpp"
#include "codec/companions.hpp"
#include "engine/executor.hpp"
#include "runtime/coders.hpp"
#include "runtime/picture_files.hpp"
#include "runtime/stack_statistics.hpp"
#include "runtime/stage.hpp"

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
    bool is_preview = false; ///< The outputs are only looked at, so what they lack is not told.
    /// Whether decoder and encoder get threads of their own. That costs two copies of each row,
    /// so it pays only if cores would otherwise be idle.
    bool overlap = false;
    Stage stage; ///< The chain's last, unless an earlier one is at work.
    std::vector<Stage> earlier_stages;
    std::vector<Saving> savings;
    std::shared_ptr<const PictureFiles> pictures;
    std::shared_ptr<CompanionFinder> companions;
    std::shared_ptr<LinkedOutputs> linked_outputs;
    /// Those of the stack that a thread's page is from, or null.
    std::shared_ptr<const StackStatistics> statistics;

    /// Whether files are measured as they are, which needs no device.
    [[nodiscard]] bool only_measures() const { return is_unfiltered && write.is_measured; }
    /// Null if only the input can tell.
    [[nodiscard]] const FileFormat* format_for(const std::string& output) const;
    [[nodiscard]] const FileFormat& format_for(const std::string& output, ImageReader& input) const;
    /// The input's format, if its coded picture is to be copied to `output`; or else null.
    [[nodiscard]] const FileFormat* copied_format(const std::string& output,
                                                  ImageReader& input) const;
    /// `read`, for an input whose result goes to `output`.
    [[nodiscard]] ReadOptions read_for(const std::string& output) const;
    /// The same, with what lies beside the input.
    [[nodiscard]] ReadOptions read_for(const Entry& entry) const;
    /// See `ReadOptions::bands_apart`. `output` is null if it is the input's format.
    [[nodiscard]] bool reads_bands_apart(const Stage& reader, const FileFormat* output) const;
};

/// `options`, with where the entry lies and what tells it from others.
ReadOptions aimed_at(const Entry& entry, ReadOptions options);

} // namespace clfilter
