#pragma once

#include "batch/letter_case.hpp"
#include "batch/listing.hpp"
#include "filters/filter.hpp"

#include <functional>
#include <set>

namespace clfilter {

/// Where a command line sends its results.
struct Destination {
    /// Results that go to the caller's memory: that of a lone input, or those of a batch.
    enum class Arrays { none, one, several };

    std::string path;      ///< A file or a folder; empty for `in_place`.
    std::string extension; ///< Of the format that was asked for, or empty.
    std::string suffix;
    bool in_place = false;
    bool skip_existing = false;
    bool joins = false;    ///< All results are the pages of the file `path`.
    bool splits = false;   ///< Each page gets a file.
    bool measures = false; ///< Nothing is written: each file's outcome has its statistics.
    int first_page = 1;
    bool takes_one_page = false;
    Arrays arrays = Arrays::none;
    bool updates = false; ///< Only the outputs that are out of date are written.
    bool gathers = false; ///< The results of several inputs are the frames of the stream `path`.
    /// If set, `joins` is too, and the results are the cells of one picture. 0 leaves their columns
    /// open.
    std::optional<int> sheet_columns;

    [[nodiscard]] bool has_arrays() const { return arrays != Arrays::none; }

    /// Whether `path` is a folder, for these inputs. A usage Error if the wishes contradict.
    [[nodiscard]] bool is_folder(const Selection& selection) const;
};

/// The files that a chain itself reads and writes.
struct ChainFiles {
    std::set<std::string> pictures;
    std::vector<Saving> savings;
    /// If set, whether a file is as an earlier run has written it, and so is no original.
    std::function<bool(const std::string&)> is_own_result;
};

/// Whether a folder takes names that differ only in case for one.
using FoldsCase = std::function<bool(const std::string& folder)>;

/// The entries of `selection`'s shard, each with its output's name. Nothing is touched.
///
/// A usage Error if two inputs would share an output, or an output would replace an input. Every
/// shard tests the whole plan, since it cannot ask the others.
std::vector<Entry> plan_outputs(const Selection& selection, const Destination& destination,
                                const FoldsCase& folds = folds_case, const ChainFiles& chain = {});

} // namespace clfilter
