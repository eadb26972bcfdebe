#include "batch/journals.hpp"

#include "base/hash.hpp"
#include "base/os/file_status.hpp"
#include "base/os/filesystem.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace clfilter {
namespace {

/// The deepest folder that holds both. `a` may be empty.
fs::path common_folder(const fs::path& a, const fs::path& b) {
    if (a.empty())
        return b;
    const auto end = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first;
    return std::accumulate(a.begin(), end, fs::path(), std::divides());
}

/// The deepest folder that holds all that was asked for.
fs::path given_folder(const std::vector<Entry>& entries) {
    std::set<std::string> given;
    for (const Entry& entry : entries)
        if (entry.is_wanted())
            given.insert(entry.path.substr(0, entry.relative_start) + ".");
    fs::path common;
    for (const std::string& name : given)
        common = common_folder(common, real_path(name));
    return common.has_filename() ? common : common.parent_path();
}

bool holds(const fs::path& folder, const fs::path& path) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
           folder.end();
}

/// Whether it is another user's file in a folder that all may write, such as /tmp.
bool is_strangers(const fs::path& path, const FileStatus& status) {
    return !status.is_roots && status_of(path.parent_path()).value_or(FileStatus()).is_sticky;
}

} // namespace

Journals::Journals(const std::string& job, const std::vector<Entry>& entries,
                   Journal::Access access)
    : name_(fmt::format(".clfilter-{:016x}.journal", hash64(job))), access_(access) {
    const fs::path given = given_folder(entries);
    found_above(given);
    fs::path linked; // It holds the files that links lead to from there.
    std::vector<std::pair<const Entry*, std::string>> real_paths;
    for (const Entry& entry : entries) {
        if (!entry.is_wanted())
            continue;
        const fs::path real = real_path(entry.path);
        const fs::path folder = real.parent_path();
        found_above(folder);
        if (!holds(given, folder))
            linked = common_folder(linked, folder);
        real_paths.emplace_back(&entry, real.native());
    }
    std::map<Journal*, std::vector<std::string>> paths;
    for (const auto& [entry, name] : real_paths) {
        const fs::path real = name;
        Journal* journal = earlier_for(real);
        if (!journal)
            journal =
                &home_for(real.parent_path(), holds(given, real) ? given : linked, entry->path);
        by_file_[entry->path] = journal;
        paths[journal].push_back(entry->path);
    }
    for (const auto& [journal, files] : paths)
        journal->begin(files);
}

Journals::Journals(const std::vector<Part>& parts) {
    for (const auto& [path, access, files] : parts) {
        const auto& journal = journals_[path] = std::make_unique<Journal>(path, access);
        for (const std::string& file : files)
            by_file_[file] = journal.get();
    }
}

std::vector<Journals::Part> Journals::parts() const {
    std::map<const Journal*, std::vector<std::string>> files;
    for (const auto& [file, journal] : by_file_)
        files[journal].push_back(file);
    std::vector<Part> parts;
    parts.reserve(files.size());
    for (auto& [journal, own] : files)
        parts.push_back({journal->path(),
                         journal->is_writable() ? Journal::Access::write : Journal::Access::look,
                         std::move(own)});
    return parts;
}

Journal& Journals::open(const fs::path& folder, Journal::Access access) {
    std::unique_ptr<Journal>& journal = journals_[folder];
    if (!journal)
        journal = std::make_unique<Journal>(folder / name_, access);
    return *journal;
}

const Journals::Found& Journals::found_above(const fs::path& folder) {
    if (const auto known = found_.find(folder); known != found_.end())
        return known->second;
    Found found = folder.has_relative_path() ? found_above(folder.parent_path()) : Found();
    const fs::path path = folder / name_;
    if (const auto status = status_of(path, Symlinks::keep)) {
        const bool is_writable = may(Right::read_and_write, path);
        if (is_writable || !is_strangers(path, *status)) {
            Journal& journal = open(folder, is_writable ? access_ : Journal::Access::look);
            if (status_of(path)) // Its last run may have just removed it.
                journal.expect_open();
            found.insert(found.begin(), &journal);
            if (journal.may_list_others())
                of_first_version_.push_back(&journal);
        }
    }
    return found_[folder] = std::move(found);
}

Journal* Journals::earlier_for(const fs::path& real) {
    Found having = found_above(real.parent_path());
    for (Journal* journal : of_first_version_)
        if (std::ranges::count(having, journal) == 0)
            having.push_back(journal);
    std::erase_if(having, [&](Journal* journal) { return !journal->mentions(real); });
    if (having.size() == 1 && having[0]->is_writable())
        return having[0];
    std::stable_partition(having.begin(), having.end(), std::mem_fn(&Journal::is_writable));
    for (Journal* journal : having)
        if (may(Right::read, real) && fs::is_regular_file(real) && journal->is_done(real))
            return journal;
    return !having.empty() && having[0]->is_writable() ? having[0] : nullptr;
}

Journal& Journals::home_for(const fs::path& folder, const fs::path& top, const std::string& file) {
    Journal*& home = homes_[folder];
    if (home)
        return *home;
    const Found& found = found_above(folder);
    if (const auto nearest = std::ranges::find_if(found, &Journal::is_writable);
        nearest != found.end())
        return *(home = *nearest);
    // The highest folder that can take one. If none can, the file cannot be replaced either.
    fs::path place = folder;
    for (fs::path above = folder; holds(top, above); above = above.parent_path()) {
        const fs::path path = above / name_;
        if (may(Right::write, above) && (may(Right::read_and_write, path) || errno == ENOENT))
            place = above;
        if (!above.has_relative_path())
            break;
    }
    const bool is_new = !journals_.contains(place);
    home = &open(place, access_);
    if (is_new)
        home->share_with_owner_of(file);
    return *home;
}

std::string Journals::names() const {
    return journals_.size() == 1 ? printable(journals_.begin()->second->path()) : "each " + name_;
}

void Journals::close() {
    for (const auto& [folder, journal] : journals_)
        journal->close();
}

} // namespace clfilter
