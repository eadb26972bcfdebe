#pragma once

#include "batch/replacement.hpp"
#include "codec/image_writer.hpp"
#include "runtime/file_report.hpp"
#include "runtime/job_settings.hpp"

#include <atomic>
#include <deque>

namespace clfilter {

/// The files that pages are written to: the main one, and those that the chain saves. None is in
/// place before `commit`.
class Outputs {
public:
    struct File {
        ImageWriter& writer;
        FileReport& report;
    };

    /// `report` hears of the main file. See ImageWriter for `pages`.
    Outputs(const std::string& path, const FileFormat& format, const JobSettings& settings,
            FileReport& report, int pages = 1);

    [[nodiscard]] File main() { return {main_, report_}; }
    [[nodiscard]] File saved(std::size_t index) {
        return {saved_.at(index).writer, saved_.at(index).report};
    }

    /// Set for the pages of each file that is joined.
    std::optional<Joining> joining;
    /// Set if the main file replaces its input.
    const Replacement* replacement = nullptr;

    /// Makes the links in the files of `entry` lead to the results of the files that they name.
    void follow_links(const Entry& entry, const JobSettings& settings);
    /// See `ImageWriter::use_one_thread`.
    void use_one_thread() {
        main_.use_one_thread();
        for (Saved& saved : saved_)
            saved.writer.use_one_thread();
    }

    /// A file Error if the input `name` must not be replaced, for what has been lost so far.
    void check_losses(const std::string& name) const;
    /// The main file comes last, so that it tells that all are there. `count`, unless it is null,
    /// goes up with no interrupt between.
    void commit(std::atomic<std::size_t>* count = nullptr);

private:
    struct Saved {
        Saved(const std::string& path, const FileFormat& format, const WriteOptions& options,
              Reporter& run, int pages)
            : report(run, options.strip, warnings), writer(path, format, options, report, pages) {}

        std::vector<std::string> warnings;
        FileReport report;
        ImageWriter writer;
    };

    bool allows_loss_;
    bool is_preview_;
    FileReport& report_;
    ImageWriter main_;
    std::deque<Saved> saved_;
};

} // namespace clfilter
