#pragma once

// MinGW's own std::filesystem knows no long paths, links or shares of a server.

#include "base/os/windows/path.hpp"

#include <chrono>
#include <memory>
#include <system_error>
#include <vector>

namespace clfilter::fs {

enum class file_type { none, not_found, regular, directory, symlink, fifo };
using file_status = file_type;
using file_time_type = std::chrono::system_clock::time_point;

inline bool exists(file_status status) {
    return status > file_type::not_found;
}
inline bool is_directory(file_status status) {
    return status == file_type::directory;
}
inline bool is_regular_file(file_status status) {
    return status == file_type::regular;
}
inline bool is_fifo(file_status status) {
    return status == file_type::fifo;
}
/// Every device counts as a pipe.
inline bool is_other(file_status status) {
    return is_fifo(status);
}

/// Where a function reports a failure: in the caller's code, or without one by an exception.
class Outcome {
public:
    Outcome() = default;
    Outcome(std::error_code& code) : code_(&code) { code.clear(); }

    /// Reports `errno` unless it has `succeeded`, which it returns.
    bool note(bool succeeded, const path& subject) const; // NOLINT(modernize-use-nodiscard)
    [[nodiscard]] bool throws() const { return code_ == nullptr; }

private:
    std::error_code* code_ = nullptr;
};

file_status status(const path& name, Outcome outcome = {});
file_status symlink_status(const path& name, Outcome outcome = {});
bool exists(const path& name, Outcome outcome = {});
bool is_directory(const path& name, Outcome outcome = {});
bool is_other(const path& name, Outcome outcome = {});
bool is_regular_file(const path& name, Outcome outcome = {});
/// A junction counts too.
bool is_symlink(const path& name, Outcome outcome = {});
bool is_empty(const path& folder);
bool equivalent(const path& a, const path& b, Outcome outcome = {});
std::uintmax_t file_size(const path& name, Outcome outcome = {});
file_time_type last_write_time(const path& name, Outcome outcome = {});
void last_write_time(const path& name, file_time_type time, Outcome outcome = {});

path current_path(Outcome outcome = {});
void current_path(const path& folder);
path absolute(const path& name, Outcome outcome = {});
path canonical(const path& name, Outcome outcome = {});
path weakly_canonical(const path& name, Outcome outcome = {});

bool create_directory(const path& folder, Outcome outcome = {});
bool create_directories(const path& folder, Outcome outcome = {});
bool remove(const path& name, Outcome outcome = {});
void remove_all(const path& name, Outcome outcome = {});

class directory_entry {
public:
    /// `type` is that of the entry itself.
    directory_entry(fs::path path, file_type type, bool is_marked_hidden)
        : path_(std::move(path)), type_(type), is_marked_hidden_(is_marked_hidden) {}

    [[nodiscard]] const fs::path& path() const { return path_; }
    [[nodiscard]] bool is_marked_hidden() const { return is_marked_hidden_; }
    [[nodiscard]] bool is_symlink() const { return type_ == file_type::symlink; }
    [[nodiscard]] bool is_directory(Outcome to = {}) const { return fs::is_directory(status(to)); }
    [[nodiscard]] bool is_other(Outcome to = {}) const { return fs::is_other(status(to)); }
    [[nodiscard]] bool is_regular_file(Outcome to = {}) const {
        return fs::is_regular_file(status(to));
    }
    [[nodiscard]] std::uintmax_t file_size(Outcome to = {}) const {
        return fs::file_size(path_, to);
    }
    [[nodiscard]] file_time_type last_write_time(Outcome to = {}) const {
        return fs::last_write_time(path_, to);
    }

private:
    [[nodiscard]] file_status status(Outcome outcome) const {
        return is_symlink() ? fs::status(path_, outcome) : type_;
    }

    fs::path path_;
    file_type type_;
    bool is_marked_hidden_;
};

/// It reads all entries at once.
class directory_iterator {
public:
    directory_iterator() = default;
    explicit directory_iterator(const path& folder, Outcome outcome = {}) { add(folder, outcome); }

    const directory_entry& operator*() const { return (*entries_)[at_]; }
    const directory_entry* operator->() const { return &**this; }
    void operator++() { ++at_; }
    void increment(std::error_code& /*failure*/) { ++at_; }
    bool operator==(const directory_iterator& other) const { return left() == other.left(); }

    friend directory_iterator begin(directory_iterator all) { return all; }
    friend directory_iterator end(const directory_iterator& /*all*/) { return {}; }

protected:
    void add(const path& folder, Outcome outcome);
    [[nodiscard]] std::size_t left() const { return entries_->size() - at_; }

    std::shared_ptr<std::vector<directory_entry>> entries_ =
        std::make_shared<std::vector<directory_entry>>();
    std::size_t at_ = 0;
};

class recursive_directory_iterator : public directory_iterator {
public:
    recursive_directory_iterator() = default;
    explicit recursive_directory_iterator(const path& folder, Outcome outcome = {});
};

} // namespace clfilter::fs
