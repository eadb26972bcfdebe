#include "batch/output_conflicts.hpp"

#include "base/controls.hpp"
#include "base/hash.hpp"
#include "base/os/atomic_file.hpp"
#include "base/os/file_status.hpp"
#include "base/os/filesystem.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "batch/output_names.hpp"

#include <map>
#include <unordered_map>

namespace clfilter {
namespace {

using FileId = FileStatus::Id;

/// Nothing unless it is a regular file. "-" stands for the descriptor `stream`.
std::optional<FileId> file_id(const std::string& path, int stream) {
    const auto status = path == standard_stream ? status_of(stream) : status_of(path);
    return status && status->is_regular ? std::optional(status->id) : std::nullopt;
}

/// Gives the one name of the file that an output replaces, whatever links lead to it.
class Resolver {
public:
    std::string operator()(const std::string& output) {
        const fs::path target = AtomicFile::target_of(output);
        if (real_.empty() || target.parent_path() != folder_) {
            std::error_code ignored;
            folder_ = target.parent_path();
            real_ = fs::weakly_canonical(fs::current_path(ignored) / folder_, ignored);
            if (real_.empty())
                real_ = folder_;
        }
        return real_ / target.filename();
    }

private:
    fs::path folder_; ///< The last one, which is mostly the next one too.
    fs::path real_;
};

/// Tells whether two paths lead to one name, and asks the file system only once about a folder.
class SameName {
public:
    explicit SameName(const FoldsCase& ask) : ask_(ask) {}

    bool operator()(const fs::path& a, const fs::path& b) {
        fs::path folder;
        for (auto x = a.begin(), y = b.begin(); x != a.end() || y != b.end(); folder /= *x++, ++y)
            if (x == a.end() || y == b.end() ||
                (*x != *y &&
                 (folded_case(x->native()) != folded_case(y->native()) || !folds(folder))))
                return false;
        return true;
    }

private:
    bool folds(const std::string& folder) {
        if (!folds_.contains(folder))
            folds_.emplace(folder, ask_(folder));
        return folds_.at(folder);
    }

    const FoldsCase& ask_;
    std::map<std::string, bool> folds_;
};

/// An output, and the input that it is made from.
struct Claim {
    Entry* entry;
    std::string name;
    bool is_saved;
};

std::vector<Claim> claims_of(std::vector<Entry>& entries, const Destination& destination,
                             const ChainFiles& chain) {
    std::vector<Claim> claims;
    for (Entry& entry : entries) {
        if (!entry.is_wanted() || ((destination.joins || destination.gathers) && !claims.empty()))
            continue;
        bool is_saved = false;
        for (std::string& name : names_for(entry.output, chain.savings))
            claims.push_back({&entry, std::move(name), std::exchange(is_saved, true)});
    }
    return claims;
}

void refuse_shared_outputs(const std::vector<Claim>& claims, const FoldsCase& folds) {
    Resolver resolve;
    SameName same_name(folds);
    std::unordered_multimap<std::uint64_t, const Claim*> earlier;
    for (const Claim& claim : claims) {
        const std::string target = resolve(claim.name);
        const std::uint64_t key = hash64(folded_case(target));
        for (auto [found, end] = earlier.equal_range(key); found != end; ++found) {
            const Claim& first = *found->second;
            const std::string other = resolve(first.name);
            if (!same_name(other, target))
                continue;
            if (first.entry == claim.entry)
                throw Error(Fault::usage, "two outputs of {} would both be written to {}",
                            quote(claim.entry->path), quote(claim.name))
                    .with_hint("give each save a suffix of its own");
            throw Error(Fault::usage, "{} and {} would both be written to {}{}",
                        quote(first.entry->path), quote(claim.entry->path), quote(claim.name),
                        other == target ? "" : ", on a file system that ignores case")
                .with_hint("rename one, or choose between them with {}", Control::include);
        }
        earlier.emplace(key, &claim);
    }
}

/// Finds the files that are read, by the names that would replace them.
class InputIndex {
public:
    InputIndex(bool by_any_page, const FoldsCase& folds)
        : by_any_page_(by_any_page), same_name_(folds) {}

    /// `entry` is null for a chain's picture.
    void add(const std::string& path, Entry* entry) {
        if (const auto id = file_id(path, standard_input))
            by_id_.emplace(*id, Input{path, entry});
        // How many pages a file has is not known yet, so any number counts as the first one's.
        if (by_any_page_)
            for (const std::string& name : as_first_page(resolve_(path)))
                by_first_page_.emplace(folded_case(name), std::pair(name, Input{path, entry}));
    }

    struct Input {
        std::string path;
        Entry* entry;
    };

    std::vector<Input> replaced_by(const std::string& output) {
        std::vector<Input> found;
        if (const auto id = file_id(output, standard_output); id && by_id_.contains(*id))
            found.push_back(by_id_.at(*id));
        if (!by_any_page_)
            return found;
        const std::string target = resolve_(output);
        for (auto [page, end] = by_first_page_.equal_range(folded_case(target)); page != end;
             ++page)
            if (same_name_(page->second.first, target))
                found.push_back(page->second.second);
        return found;
    }

private:
    bool by_any_page_;
    Resolver resolve_;
    std::map<FileId, Input> by_id_;
    SameName same_name_;
    /// By the name in one case, with the name as it is.
    std::multimap<std::string, std::pair<std::string, Input>> by_first_page_;
};

void protect_inputs(std::vector<Entry>& entries, const std::vector<Claim>& claims,
                    const Destination& destination, const FoldsCase& folds,
                    const ChainFiles& chain) {
    InputIndex inputs(destination.splits, folds);
    for (const std::string& path : chain.pictures)
        inputs.add(path, nullptr);
    for (Entry& entry : entries)
        if (entry.is_wanted())
            inputs.add(entry.path, &entry);

    std::vector<Entry*> earlier_results;
    for (const Claim& claim : claims) {
        for (const auto& [path, input] : inputs.replaced_by(claim.name)) {
            if (!input)
                throw Error(Fault::usage, About{printable(claim.name)},
                            "the output is the chain's picture {}", quote(path))
                    .with_hint("write to another name, or move that file");
            if (destination.in_place)
                continue;
            // A run that wrote beside its inputs is being repeated. No original will be replaced.
            const bool is_resumed =
                destination.skip_existing && (!destination.suffix.empty() || destination.splits);
            if (input == claim.entry ||
                !(is_resumed || (chain.is_own_result && chain.is_own_result(claim.name))))
                throw Error(Fault::usage, About{printable(claim.name)},
                            "the output is the input {}", quote(path))
                    .with_hint("write to another name{}",
                               claim.is_saved || destination.splits || destination.joins
                                   ? ""
                                   : fmt::format(", or replace inputs with {}", Control::in_place));
            earlier_results.push_back(input);
        }
    }
    for (Entry* entry : earlier_results) {
        entry->skip = Skip::exists;
        entry->output.clear();
    }
}

} // namespace

void settle_conflicts(std::vector<Entry>& entries, const Destination& destination,
                      const FoldsCase& folds, const ChainFiles& chain) {
    const std::vector<Claim> claims = claims_of(entries, destination, chain);
    refuse_shared_outputs(claims, folds);
    protect_inputs(entries, claims, destination, folds, chain);
}

bool is_standard_output(const std::string& path) {
    const auto named = status_of(path);
    const auto own = status_of(standard_output);
    return path == standard_stream ||
           (named && own && named->id == own->id && AtomicFile::names_stream(path));
}

bool is_same_file(const std::string& input, const std::string& output) {
    const auto id = file_id(input, standard_input);
    return id && id == file_id(output, standard_output);
}

} // namespace clfilter
