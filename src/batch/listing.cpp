#include "batch/listing.hpp"

#include "base/controls.hpp"
#include "base/hash.hpp"
#include "base/os/file_status.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/paths.hpp"
#include "base/text.hpp"
#include "batch/file_list.hpp"
#include "codec/formats.hpp"

#include <algorithm>
#include <set>

namespace clfilter {
namespace {

/// With every link resolved, and a slash at its end.
std::string real_folder(const std::string& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored) / "";
}

/// By the names as they are written or, if that leads outside, with the folders' links resolved.
std::string path_below(const std::string& base, const std::string& path) {
    const auto is_inside = [](const fs::path& relative) {
        return !relative.empty() && *relative.begin() != ".." && relative != ".";
    };
    std::error_code ignored;
    const fs::path whole = fs::absolute(path, ignored);
    fs::path relative =
        whole.lexically_normal().lexically_relative(fs::absolute(base, ignored).lexically_normal());
    if (!is_inside(relative))
        relative = (real_folder(whole.parent_path()) / whole.filename())
                       .lexically_relative(real_folder(base));
    if (!is_inside(relative))
        throw Error(Fault::usage, About{printable(path)}, "it is not below {} {}", Control::base,
                    quote(base));
    return relative;
}

class Lister {
public:
    Lister(const Selection& selection, const std::string& avoided)
        : selection_(selection), avoided_(avoided.empty() ? "" : real_folder(avoided)) {}

    void add(const std::string& path, bool takes_pipes) {
        std::error_code absent; // Reported when the file is opened.
        const fs::file_status status = fs::status(path, absent);
        if (!fs::is_directory(status)) {
            Entry entry{path, name_start(path)};
            const bool is_taken = !fs::is_other(status) || (takes_pipes && fs::is_fifo(status));
            entry.skip = is_taken ? by_globs(entry) : Skip::not_a_file;
            entries.push_back(std::move(entry));
            return;
        }
        const std::string prefix = as_prefix(path);
        const auto first = std::ssize(entries);
        relative_start_ = prefix.size();
        root_ = real_folder(path);
        entered_.clear();
        walk(prefix);
        std::sort(entries.begin() + first, entries.end(),
                  [](const Entry& a, const Entry& b) { return a.path < b.path; });
    }

    std::vector<Entry> entries;

private:
    void walk(const std::string& prefix) {
        std::vector<std::string> folders;
        std::error_code failure;
        for (fs::directory_iterator item(prefix, failure), end; !failure && item != end;
             item.increment(failure)) {
            const std::string name = item->path().filename();
            if (name.starts_with(".clfilter-"))
                continue;             // A staging file or a journal is not one of the user's.
            std::error_code dangling; // Reported when the file is opened.
            Entry entry{prefix + name, relative_start_, Skip::no, item->is_directory(dangling)};
            if (is_hidden(*item))
                entry.skip = Skip::hidden;
            else if (entry.is_folder)
                entry.skip = selection_.recursive ? Skip::no : Skip::folder;
            else if (item->is_other(dangling))
                entry.skip = Skip::not_a_file;
            else
                entry.skip = has_image_extension(name) ? by_globs(entry) : Skip::not_image;
            if (entry.is_folder && entry.skip == Skip::no)
                folders.push_back(std::move(entry.path));
            else
                entries.push_back(std::move(entry));
        }
        if (failure)
            entries.push_back({prefix, relative_start_, Skip::no, true, failure.value()});
        std::sort(folders.begin(), folders.end());
        for (const std::string& folder : folders)
            enter(folder);
    }

    /// Each folder is read once. One inside the tree goes by its real name and never by a link's,
    /// and a link to above the tree would be a loop.
    void enter(const std::string& folder) {
        const std::string real = real_folder(folder);
        if (real == avoided_)
            return;
        std::error_code ignored;
        const bool detour =
            fs::is_symlink(folder, ignored) && (real.starts_with(root_) || root_.starts_with(real));
        if (detour || !entered_.insert(real).second)
            entries.push_back({folder, relative_start_, Skip::seen_folder, true});
        else
            walk(folder + '/');
    }

    [[nodiscard]] Skip by_globs(const Entry& entry) const {
        const auto matches = [&](const std::string& glob) {
            const std::size_t start =
                name_start(glob) == 0 ? name_start(entry.path) : entry.relative_start;
            return matches_glob(glob, entry.path.substr(start));
        };
        const auto& globs = selection_.include;
        return globs.empty() || std::any_of(globs.begin(), globs.end(), matches)
                   ? Skip::no
                   : Skip::not_included;
    }

    const Selection& selection_;
    std::string avoided_;
    std::string root_;
    std::size_t relative_start_ = 0;
    std::set<std::string> entered_;
};

std::vector<Entry> entries_of(const Selection& selection, const std::string& avoided,
                              bool takes_pipes) {
    Lister lister(selection, avoided);
    if (selection.is_one_file() &&
        (selection.include.empty() || selection.paths[0] == standard_stream))
        return {{selection.paths[0], name_start(selection.paths[0])}}; // It may be a pipe.
    for (const std::string& path : selection.paths) {
        if (path == standard_stream)
            throw Error(Fault::usage, "- (standard input) must be the only input");
        lister.add(path, takes_pipes);
    }
    if (!selection.list.empty())
        for (const std::string& path : read_file_list(selection.list, selection.nul_ended))
            lister.add(path, takes_pipes);
    return std::move(lister.entries);
}

} // namespace

bool Selection::is_one_file() const {
    if (!given.empty())
        return given.size() == 1;
    std::error_code absent;
    return paths.size() == 1 && list.empty() && !ends_as_folder(paths[0]) &&
           (paths[0] == standard_stream || !fs::is_directory(paths[0], absent));
}

std::string Entry::shown() const {
    return path == standard_stream ? "standard input" : printable(path);
}

bool Entry::is_pipe() const {
    std::error_code unknown;
    return !held && (path == standard_stream || fs::is_other(path, unknown));
}

void Entry::expect_listed() const {
    if (error != 0)
        throw Error(Fault::file, About{shown()}, "cannot read the folder: {}", system_cause(error));
}

std::vector<Entry> list_entries(const Selection& selection, const std::string& avoided,
                                bool takes_pipes) {
    std::vector<Entry> entries =
        selection.given.empty() ? entries_of(selection, avoided, takes_pipes) : selection.given;
    for (Entry& entry : entries)
        if (!selection.base.empty() && entry.is_wanted() && !entry.held)
            entry.below_base = path_below(selection.base, entry.path);
    return entries;
}

void keep_shard(std::vector<Entry>& entries, Shard shard) {
    if (shard.count == 1)
        return;
    // A folder that cannot be read may hold files of any shard.
    std::erase_if(entries, [&](const Entry& entry) {
        return entry.error == 0 &&
               static_cast<int>(hash64(entry.relative()) % shard.count) != shard.number - 1;
    });
}

} // namespace clfilter
