#include "batch/letter_case.hpp"

#include "base/os/descriptor.hpp"
#include "base/os/file_status.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/signals.hpp"

#include <set>

namespace clfilter {
namespace {

bool is_there(const fs::path& path) {
    return status_of(path, Symlinks::keep).has_value();
}

/// `name` with the case of each ASCII letter changed.
std::string other_case(std::string name) {
    for (char& c : name)
        if (const int lower = c | 0x20; lower >= 'a' && lower <= 'z')
            c ^= 0x20;
    return name;
}

} // namespace

bool folds_case(std::string folder) {
    while (!is_there(folder) && fs::path(folder).has_relative_path())
        folder = fs::path(folder).parent_path();
    std::set<std::string> names;
    std::error_code failure;
    for (fs::directory_iterator item(folder, failure), end; !failure && item != end;
         item.increment(failure))
        names.insert(item->path().filename());
    for (const std::string& name : names)
        if (const std::string other = other_case(name); other != name)
            return !names.contains(other) && is_there(fs::path(folder) / other);

    std::string trial = fs::path(folder) / ".clfilter-XXXXXX";
    if (!create_unique_file(trial))
        return false; // No output can be written there either.
    const ScratchName scratch(trial);
    return is_there(fs::path(folder) / other_case(fs::path(trial).filename()));
}

} // namespace clfilter
