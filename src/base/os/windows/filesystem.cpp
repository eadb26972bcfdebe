#include "base/os/windows/filesystem.hpp"

#include "base/os/file_status.hpp"
#include "base/os/paths.hpp"
#include "base/os/windows/api.hpp"
#include "base/text.hpp"

namespace clfilter::fs {
namespace {

using windows::fail_with;
using windows::handle_of;
using windows::open_to_ask;
using windows::system_path;
using windows::text_from;

/// Its values are those of `errno`.
class Causes : public std::error_category {
    [[nodiscard]] const char* name() const noexcept override { return "windows"; }
    [[nodiscard]] std::string message(int number) const override { return system_cause(number); }
};

/// The files of a cloud's folder are reparse points too, but stand for no other name.
file_type type_from(DWORD attributes, DWORD reparse_tag) {
    if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(reparse_tag))
        return file_type::symlink;
    return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? file_type::directory : file_type::regular;
}

file_status status_by(const path& name, bool follows_links, Outcome outcome) {
    if (windows::names_device(name.native())) // Opening a pipe would use it up.
        return file_type::fifo;
    const Descriptor file = open_to_ask(name, follows_links);
    if (!file) {
        outcome.note(outcome.throws() && errno == ENOENT, name);
        return errno == ENOENT ? file_type::not_found : file_type::none;
    }
    BY_HANDLE_FILE_INFORMATION all{};
    if (GetFileType(handle_of(file)) != FILE_TYPE_DISK ||
        !GetFileInformationByHandle(handle_of(file), &all))
        return file_type::fifo;
    FILE_ATTRIBUTE_TAG_INFO tag{};
    if ((all.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && !follows_links)
        GetFileInformationByHandleEx(handle_of(file), FileAttributeTagInfo, &tag, sizeof tag);
    return type_from(all.dwFileAttributes, tag.ReparseTag);
}

FileStatus noted_status(const path& name, Outcome outcome) {
    const auto found = status_of(name);
    outcome.note(found.has_value(), name);
    return found.value_or(FileStatus());
}

} // namespace

bool Outcome::note(bool succeeded, const path& subject) const {
    static const auto* const causes = new Causes;
    if (!succeeded && throws())
        throw std::system_error(errno, *causes, printable(subject.native()));
    if (!succeeded)
        code_->assign(errno, *causes);
    return succeeded;
}

file_status status(const path& name, Outcome outcome) {
    return status_by(name, true, outcome);
}

file_status symlink_status(const path& name, Outcome outcome) {
    return status_by(name, false, outcome);
}

bool exists(const path& name, Outcome outcome) {
    return exists(status(name, outcome));
}

bool is_directory(const path& name, Outcome outcome) {
    return is_directory(status(name, outcome));
}

bool is_other(const path& name, Outcome outcome) {
    return is_other(status(name, outcome));
}

bool is_regular_file(const path& name, Outcome outcome) {
    return is_regular_file(status(name, outcome));
}

bool is_symlink(const path& name, Outcome outcome) {
    return symlink_status(name, outcome) == file_type::symlink;
}

bool is_empty(const path& folder) {
    return directory_iterator(folder) == directory_iterator();
}

bool equivalent(const path& a, const path& b, Outcome outcome) {
    const auto first = status_of(a);
    const auto second = status_of(b);
    return outcome.note(first && second, a) && first && second && first->id == second->id;
}

std::uintmax_t file_size(const path& name, Outcome outcome) {
    return noted_status(name, outcome).size;
}

file_time_type last_write_time(const path& name, Outcome outcome) {
    const auto [seconds, nanoseconds] = noted_status(name, outcome).modified;
    return file_time_type(std::chrono::seconds(seconds) + std::chrono::nanoseconds(nanoseconds));
}

void last_write_time(const path& name, file_time_type time, Outcome outcome) {
    const Descriptor file = windows::open_path(name, {FILE_WRITE_ATTRIBUTES});
    FILE_BASIC_INFO times{};
    times.LastWriteTime.QuadPart =
        time.time_since_epoch() / windows::Ticks(1) + windows::ticks_until_1970;
    outcome.note(
        file && (SetFileInformationByHandle(handle_of(file), FileBasicInfo, &times, sizeof times) ||
                 fail_with()),
        name);
}

path current_path(Outcome outcome) {
    return absolute(".", outcome);
}

void current_path(const path& folder) {
    Outcome().note(SetCurrentDirectoryW(windows::wide(folder.native()).c_str()) || fail_with(),
                   folder);
}

path absolute(const path& name, Outcome outcome) {
    const auto whole = system_path(name);
    return outcome.note(whole.has_value(), name) && whole ? windows::plain_path(*whole) : "";
}

path canonical(const path& name, Outcome outcome) {
    const Descriptor file = open_to_ask(name);
    if (!outcome.note(static_cast<bool>(file), name))
        return {};
    const auto real = text_from([&](wchar_t* to, DWORD size) {
        return GetFinalPathNameByHandleW(handle_of(file), to, size, 0);
    });
    // Some RAM disks and clouds' drives cannot tell.
    const path found = real ? windows::plain_path(*real) : absolute(name, outcome).native();
    return found.has_filename() ? found : found.parent_path();
}

path weakly_canonical(const path& name, Outcome outcome) {
    path head = absolute(name, outcome);
    path rest;
    for (std::error_code absent; head.has_relative_path(); head = head.parent_path()) {
        if (const path real = canonical(head, absent); !absent)
            return rest.empty() ? real : real / rest;
        rest = rest.empty() ? head.filename() : head.filename() / rest;
    }
    std::error_code absent;
    const path root = canonical(head, absent);
    return (absent ? head : root) / rest;
}

bool create_directory(const path& folder, Outcome outcome) {
    const auto name = system_path(folder);
    if (name && (CreateDirectoryW(name->c_str(), nullptr) || fail_with()))
        return true;
    const int cause = errno;
    std::error_code absent;
    const bool is_there = is_directory(folder, absent);
    errno = cause == EEXIST ? ENOTDIR : cause;
    outcome.note(is_there, folder);
    return false;
}

bool create_directories(const path& folder, Outcome outcome) {
    if (!folder.has_filename() && folder.has_relative_path())
        return create_directories(folder.parent_path(), outcome);
    std::error_code failure;
    if (folder.has_relative_path() && !exists(folder, failure) && failure.value() == ENOENT)
        create_directories(folder.parent_path(), failure);
    return create_directory(folder, outcome);
}

bool remove(const path& name, Outcome outcome) {
    const auto full = system_path(name);
    const DWORD attributes = full ? GetFileAttributesW(full->c_str()) : 0;
    const auto call =
        attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0
            ? RemoveDirectoryW
            : DeleteFileW;
    if (full && (call(full->c_str()) || fail_with()))
        return true;
    outcome.note(errno == ENOENT, name);
    return false;
}

void remove_all(const path& name, Outcome outcome) {
    if (std::error_code absent; is_directory(symlink_status(name, absent)))
        for (const directory_entry& entry : directory_iterator(name, outcome))
            remove_all(entry.path(), outcome);
    remove(name, outcome);
}

void directory_iterator::add(const path& folder, Outcome outcome) {
    const auto name = system_path(folder / "");
    if (!outcome.note(name.has_value(), folder) || !name)
        return;
    WIN32_FIND_DATAW found{};
    HANDLE search = FindFirstFileExW((*name + (name->ends_with(L'\\') ? L"*" : L"\\*")).c_str(),
                                     FindExInfoBasic, &found, FindExSearchNameMatch, nullptr, 0);
    if (search == INVALID_HANDLE_VALUE) {
        // An empty drive has not even the two dots.
        outcome.note(GetLastError() == ERROR_FILE_NOT_FOUND || fail_with(), folder);
        return;
    }
    const std::unique_ptr<void, decltype(&FindClose)> closed(search, FindClose);
    do {
        if (const std::string own = windows::narrow(found.cFileName); own != "." && own != "..")
            entries_->emplace_back(path(as_prefix(folder) + own),
                                   type_from(found.dwFileAttributes, found.dwReserved0),
                                   (found.dwFileAttributes & FILE_ATTRIBUTE_HIDDEN) != 0);
    } while (FindNextFileW(search, &found));
    outcome.note(GetLastError() == ERROR_NO_MORE_FILES || fail_with(), folder);
}

recursive_directory_iterator::recursive_directory_iterator(const path& folder, Outcome outcome)
    : directory_iterator(folder, outcome) {
    for (std::size_t i = 0; i < entries_->size(); ++i) // NOLINT(modernize-loop-convert): it grows.
        if (const directory_entry entry = (*entries_)[i];
            !entry.is_symlink() && entry.is_directory())
            add(entry.path(), outcome);
}

} // namespace clfilter::fs
