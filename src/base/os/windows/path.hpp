#pragma once

#include <compare>
#include <iterator>
#include <string>
#include <string_view>

namespace clfilter::fs {

/// As much of std::filesystem::path as clfilter uses. It holds UTF-8 with slashes, as on Linux, and
/// its root may be a drive or a server's share.
class path {
public:
    class iterator;

    path() = default;
    path(std::string text);
    path(std::string_view text) : path(std::string(text)) {}
    path(const char* text) : path(std::string(text)) {}

    operator std::string() const { return text_; }
    [[nodiscard]] const std::string& native() const { return text_; }
    [[nodiscard]] std::string string() const { return text_; }
    [[nodiscard]] bool empty() const { return text_.empty(); }

    [[nodiscard]] path relative_path() const { return text_.substr(root_size()); }
    [[nodiscard]] path parent_path() const;
    [[nodiscard]] path filename() const { return text_.substr(name_start()); }
    [[nodiscard]] path stem() const;
    [[nodiscard]] path extension() const { return text_.substr(extension_start()); }
    [[nodiscard]] bool has_relative_path() const { return root_size() < text_.size(); }
    [[nodiscard]] bool has_filename() const { return name_start() < text_.size(); }

    path& replace_extension(const path& extension = {});
    path& operator/=(const path& more);
    friend path operator/(path first, const path& more) { return first /= more; }

    [[nodiscard]] path lexically_normal() const;
    [[nodiscard]] path lexically_relative(const path& base) const;

    /// The whole root is one part.
    [[nodiscard]] iterator begin() const;
    [[nodiscard]] iterator end() const;

    friend bool operator==(const path&, const path&) = default;
    friend std::strong_ordering operator<=>(const path& a, const path& b) {
        return a.text_ <=> b.text_;
    }

private:
    /// Of "C:" or "//server/share".
    [[nodiscard]] std::size_t drive_size() const;
    [[nodiscard]] std::size_t root_size() const;
    [[nodiscard]] std::size_t name_start() const;
    [[nodiscard]] std::size_t extension_start() const;

    std::string text_;
};

class path::iterator {
public:
    using iterator_category = std::input_iterator_tag;
    using value_type = path;
    using difference_type = std::ptrdiff_t;
    using pointer = const path*;
    using reference = const path&;

    iterator() = default;
    explicit iterator(const path& whole);

    const path& operator*() const { return part_; }
    const path* operator->() const { return &part_; }
    iterator& operator++();
    iterator operator++(int);
    friend bool operator==(const iterator& a, const iterator& b) { return a.end_ == b.end_; }

private:
    void take_name_at(std::size_t start);

    std::string_view text_;
    std::size_t end_ = std::string::npos; ///< Of `part_` in the text.
    path part_;
};

} // namespace clfilter::fs
