#pragma once

#include "base/reporter.hpp"
#include "image/numbers.hpp"

#include <map>
#include <mutex>
#include <vector>

namespace clfilter {

/// Keeps what is reported during the work on one file, and passes the warnings on to `run`.
class FileReport : public Reporter {
public:
    /// With `strips_metadata`, losing metadata is what the user asked for. Each warning is added to
    /// `warnings`, unless one there differs only in its numbers.
    FileReport(Reporter& run, bool strips_metadata, std::vector<std::string>& warnings)
        : run_(run), strips_metadata_(strips_metadata), warnings_(warnings) {}

    void warning(const std::string& text) override;
    void loss(const Loss& loss) override;
    void diagnostic(const std::string& text) override { run_.diagnostic(text); }
    void detail(const std::string& text) override { run_.detail(text); }

    /// Takes back these losses, but for damage, of a file that turns out to be copied.
    void withdraw(const std::vector<Loss>& losses);
    void forget_losses();
    void count(const Clipping& clipping);
    /// See `Surroundings::doubt_level`. The input's samples have reached `highest` so far.
    void doubt_level(double stored, const std::string& level, int highest);

    /// A file Error if anything has been lost so far, which the file `name` must not be replaced
    /// without.
    void refuse_any_loss(const std::string& name) const;
    /// Gives one warning that names the file and all that its output lacks, if it lacks anything,
    /// one for the floats that were clipped, and one for each level beyond its samples.
    void warn_of_losses(const std::string& name);
    /// Only the last of those.
    void warn_of_levels(const std::string& name);

private:
    /// What the output lacks, as a list in words, without or with what has been told already.
    [[nodiscard]] std::string lacking(bool all) const;

    Reporter& run_;
    bool strips_metadata_;
    mutable std::mutex mutex_; ///< The decoder and the encoder may have threads of their own.
    std::vector<std::string>& warnings_;
    std::vector<Loss> losses_;
    Clipping clipping_;
    std::map<std::string, double> levels_;
    int highest_ = 0;
};

} // namespace clfilter
