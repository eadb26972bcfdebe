#pragma once

#include "batch/update_state.hpp"
#include "codec/companions.hpp"
#include "runtime/job.hpp"

namespace clfilter {

/// Leaves out the files of a job whose outputs are up to date, and records the others as they end.
///
/// An input counts as unchanged if its stamp is, which holds a time that no program can set.
/// Failing that, its bytes decide.
class Updater {
public:
    /// `savings` are the chain's further outputs.
    Updater(const Job& job, std::vector<Saving> savings, const Call& call);

    /// See `ChainFiles::is_own_result`.
    [[nodiscard]] bool is_own_result(const std::string& output) const;
    /// `recipe` is all that decides the results, beside the inputs; nothing if that cannot be told.
    /// `entries` must then stay where they are.
    void skip_up_to_date(std::vector<Entry>& entries, const std::optional<std::string>& recipe);
    /// From one thread at a time.
    void finished(const Entry& entry, const FileOutcome& outcome);

private:
    /// The inputs that make the same outputs: one, or all of a join.
    struct Unit {
        std::vector<Entry*> inputs;
        OutputRecord record;
        bool has_content = false; ///< Whether `record` has that yet.
        bool is_young = false;    ///< A further change might leave the stamp as it is.
        bool is_up_to_date = false;
        std::size_t done = 0;
    };

    /// 0 if an input is no regular file.
    std::uint64_t stamp_of(Unit& unit) const;
    bool take_content(Unit& unit) const;
    [[nodiscard]] std::vector<std::string> outputs_of(const Unit& unit) const;
    void examine(Unit& unit, const std::string& recipe);
    void store(const Unit& unit);

    const Job& job_;
    std::vector<Saving> savings_;
    const Call& call_;
    UpdateState state_;
    CompanionFinder companions_{false};
    std::vector<Unit> units_;
    std::unordered_map<const Entry*, Unit*> at_work_;
};

/// The digest of a file's bytes, or a word for one that is not there. Nothing for a pipe.
std::optional<std::string> content_digest(const std::string& path);

} // namespace clfilter
