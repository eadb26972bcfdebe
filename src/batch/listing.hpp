#pragma once

#include "codec/held.hpp"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clfilter {

/// One of `count` parts of a batch, from 1.
struct Shard {
    int number = 1;
    int count = 1;
};

/// Why something is left out.
enum class Skip {
    no,
    hidden,
    not_image,
    not_included,
    not_a_file,
    folder,
    seen_folder,
    exists,
    replaced,
    up_to_date
};

/// A file, or a folder that is not entered.
struct Entry {
    std::string path;
    std::size_t relative_start = 0;
    Skip skip = Skip::no;
    bool is_folder = false;
    int error = 0;          ///< The `errno` of a folder that could not be read.
    std::string output;     ///< Set by `plan_outputs`. If it is split, that of its first page.
    std::string unnumbered; ///< The name that its pages' numbers are added to, if it is split.
    std::string below_base;
    std::shared_ptr<const HeldFile> held; ///< If it lies in memory. The path is then only a name.
    std::optional<std::uint64_t>
        index;              ///< If set, the random filters draw by it, and not by the name.
    std::size_t number = 0; ///< Among the inputs that a caller has given.

    /// Its path below the base or the folder that was given, or for a file that was given, its
    /// name.
    [[nodiscard]] std::string_view relative() const {
        return below_base.empty() ? std::string_view(path).substr(relative_start) : below_base;
    }
    /// What messages call it.
    [[nodiscard]] std::string shown() const;
    [[nodiscard]] bool is_pipe() const;
    /// A file Error if it is a folder that could not be read.
    void expect_listed() const;
    [[nodiscard]] bool is_wanted() const { return skip == Skip::no && !is_folder; }
};

/// The files that a command line asks for.
struct Selection {
    std::vector<std::string> paths; ///< Files and folders.
    std::string list;               ///< A file that names more of them, or empty.
    bool nul_ended = false;
    bool recursive = false;
    std::vector<std::string> include; ///< Globs; a file must match one, if there are any.
    Shard shard;
    std::string base;         ///< If set, the folder below which every relative path begins.
    std::vector<Entry> given; ///< If there are any, they stand for all of that but the base.

    /// Whether this is one file, named as such, and not a batch.
    [[nodiscard]] bool is_one_file() const;
};

/// All that `selection` reaches, in every shard: its paths in their order, and what is in each
/// folder sorted by bytes. No file is opened, and the folder `avoided` is not entered. A pipe that
/// is named beside other paths is skipped, unless it `takes_pipes`.
std::vector<Entry> list_entries(const Selection& selection, const std::string& avoided = "",
                                bool takes_pipes = false);

/// Drops the entries of other shards. A file's shard depends on nothing but its relative path.
void keep_shard(std::vector<Entry>& entries, Shard shard);

} // namespace clfilter
