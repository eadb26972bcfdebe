#include "base/os/paths.hpp"

#include "base/error.hpp"
#include "base/os/file_status.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Not by Windows' own search, where *.tif also finds a.tiff through its short name.
void add_matches(const std::string& pattern, std::size_t done, std::vector<std::string>& paths) {
    const std::size_t wildcard = pattern.find_first_of("*?", done);
    std::error_code absent;
    if (wildcard == std::string::npos) {
        if (ends_as_folder(pattern) ? fs::is_directory(pattern, absent)
                                    : fs::exists(pattern, absent))
            paths.push_back(pattern);
        return;
    }
    const std::string folder = pattern.substr(0, name_start(pattern.substr(0, wildcard)));
    const std::size_t end = std::min(pattern.find('/', wildcard), pattern.size());
    std::string glob;
    for (const char c : pattern.substr(folder.size(), end - folder.size()))
        glob += c == '[' ? "[[]" : std::string(1, c);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder + ".", absent))
        if (const std::string name = entry.path().filename();
            (glob.starts_with('.') || !is_hidden(entry)) && matches_glob(glob, name))
            add_matches(folder + name + pattern.substr(end), folder.size() + name.size(), paths);
}

} // namespace

bool is_hidden(const fs::directory_entry& entry) {
    return entry.is_marked_hidden() || entry.path().filename().native().starts_with('.');
}

std::vector<std::string> expand_wildcards(std::vector<std::string> words) {
    std::vector<std::string> all;
    for (std::string& word : words) {
        const std::size_t root = word.size() - fs::path(word).relative_path().native().size();
        std::vector<std::string> paths;
        if (word.find_first_of("*?", root) != std::string::npos) {
            add_matches(with_slashes(word), root, paths);
            if (paths.empty() && word.find_first_of(":=", root) == std::string::npos)
                throw Error(Fault::file, "no file matches {}", quote(word));
        }
        if (paths.empty())
            paths.push_back(std::move(word));
        std::ranges::sort(paths);
        all.insert(all.end(), paths.begin(), paths.end());
    }
    return all;
}

} // namespace clfilter
