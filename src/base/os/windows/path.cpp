#include "base/os/windows/path.hpp"

#include "base/os/paths.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace clfilter::fs {

path::path(std::string text) : text_(with_slashes(std::move(text))) {}

std::size_t path::drive_size() const {
    if (!text_.starts_with("//"))
        return text_.size() > 1 && text_[1] == ':' ? clfilter::name_start(text_.substr(0, 2)) : 0;
    const std::size_t share = text_.find('/', text_.starts_with("//?/UNC/") ? 8 : 2);
    return std::min(share == std::string::npos ? share : text_.find('/', share + 1), text_.size());
}

std::size_t path::root_size() const {
    return std::min(text_.find_first_not_of('/', drive_size()), text_.size());
}

std::size_t path::name_start() const {
    return std::max(text_.rfind('/') + 1, root_size());
}

std::size_t path::extension_start() const {
    const std::size_t dot = text_.rfind('.');
    return dot == std::string::npos || dot <= name_start() || filename() == ".." ? text_.size()
                                                                                 : dot;
}

path path::parent_path() const {
    const std::string folder = text_.substr(0, name_start());
    return folder.substr(0, std::max(folder.find_last_not_of('/') + 1, root_size()));
}

path path::stem() const {
    return text_.substr(name_start(), extension_start() - name_start());
}

path& path::replace_extension(const path& extension) {
    text_.erase(extension_start());
    text_ += (extension.empty() || extension.text_.starts_with('.') ? "" : ".") + extension.text_;
    return *this;
}

path& path::operator/=(const path& more) {
    if (more.root_size() > 0)
        text_.resize(more.drive_size() > 0 ? 0 : drive_size());
    else if (!empty() && !ends_as_folder(text_))
        text_ += '/';
    text_ += more.text_;
    return *this;
}

path path::lexically_normal() const {
    std::vector<path> names;
    bool is_folder = false;
    for (const path& name : relative_path()) {
        const bool goes_up = name == ".." && !names.empty() && names.back() != "..";
        is_folder = name.empty() || name == "." || goes_up;
        if (goes_up)
            names.pop_back();
        else if (!is_folder && (name != ".." || root_size() == drive_size()))
            names.push_back(name);
    }
    path normal = text_.substr(0, std::min(root_size(), drive_size() + 1));
    for (const path& name : names)
        normal /= name;
    if (is_folder && !names.empty() && names.back() != "..")
        normal /= "";
    return normal.empty() && !empty() ? "." : normal;
}

path path::lexically_relative(const path& base) const {
    if (text_.substr(0, root_size()) != base.text_.substr(0, base.root_size()))
        return {};
    auto [own, other] = std::mismatch(begin(), end(), base.begin(), base.end());
    int ups = 0;
    for (; other != base.end(); ++other)
        ups += *other == ".." ? -1 : other->empty() || *other == "." ? 0 : 1;
    if (ups < 0)
        return {};
    path relative;
    while (ups-- > 0)
        relative /= "..";
    for (; own != end(); ++own)
        relative /= *own;
    return relative.empty() ? "." : relative;
}

path::iterator path::begin() const {
    return empty() ? end() : iterator(*this);
}

path::iterator path::end() const {
    return {};
}

path::iterator::iterator(const path& whole)
    : text_(whole.text_), end_(whole.root_size()), part_(text_.substr(0, end_)) {
    if (end_ == 0)
        take_name_at(0);
}

void path::iterator::take_name_at(std::size_t start) {
    end_ = std::min(text_.find('/', start), text_.size());
    part_ = text_.substr(start, end_ - start);
}

path::iterator& path::iterator::operator++() {
    if (end_ == text_.size())
        end_ = std::string::npos;
    else // A slash at the end is followed by an empty name.
        take_name_at(std::min(text_.find_first_not_of('/', end_), text_.size()));
    return *this;
}

path::iterator path::iterator::operator++(int) {
    iterator before = *this;
    ++*this;
    return before;
}

} // namespace clfilter::fs
