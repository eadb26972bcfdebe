#include "base/os/paths.hpp"

namespace clfilter {

bool is_hidden(const fs::directory_entry& entry) {
    const std::string& path = entry.path().native();
    return path[name_start(path)] == '.';
}

std::vector<std::string> expand_wildcards(std::vector<std::string> words) {
    return words;
}

} // namespace clfilter
