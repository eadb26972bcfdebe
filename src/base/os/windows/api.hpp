#pragma once

// Windows' own interface, for this folder's .cpp files only.

#include "base/os/descriptor.hpp"

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

namespace clfilter::windows {

std::wstring wide(std::string_view text);
std::string narrow(std::wstring_view text);

/// What `get(buffer, size)` gives, where it returns the length, or the room that it needs.
template <typename Get>
std::optional<std::wstring> text_from(Get get) {
    for (std::wstring text(MAX_PATH, L'\0');; text.resize(2 * text.size())) {
        SetLastError(ERROR_SUCCESS);
        const DWORD size = get(text.data(), static_cast<DWORD>(text.size()));
        if (size == 0 && GetLastError() != ERROR_SUCCESS)
            return std::nullopt;
        if (size < text.size())
            return text.substr(0, size);
    }
}

/// Values of `errno` for causes that C has none for. Windows' own codes follow `first_code`.
enum Cause : int {
    reserved_name = 1 << 20,
    reserved_sign,
    stray_quote,
    trailing_dot,
    not_utf8,
    first_code
};

/// Sets `errno` by Windows' code, and returns false.
bool fail_with(DWORD code = GetLastError());
/// Whether `errno` says that another program has the file open.
bool is_held_by_another();

/// Repeats `attempt` for a second while the file is held, as a virus scanner holds a new one.
template <typename Attempt>
bool patiently(Attempt attempt) {
    for (DWORD pause_ms = 1; !attempt(); pause_ms *= 2) {
        if (pause_ms > 512 || (errno != EACCES && !is_held_by_another()))
            return false;
        Sleep(pause_ms);
    }
    return true;
}

/// A descriptor is its handle's number, but for the three standard ones.
HANDLE handle_of(int fd);
inline HANDLE handle_of(const Descriptor& file) {
    return handle_of(file.get());
}
/// Empty, with `errno` set, if `handle` is either of the values for none.
Descriptor owned(HANDLE handle);
/// From now on `standard_output` stands for `handle`, whatever other code in this process takes.
void keep_standard_output_apart(HANDLE handle);

/// NUL, CON, or a name below \\.\, such as a pipe's.
bool names_device(std::string_view path);
/// In full, and in the form that may have any length. Nothing, with `errno` set, if Windows would
/// take one of its names for something else.
std::optional<std::wstring> system_path(const std::string& given);
/// The other way, with slashes.
std::string plain_path(std::wstring_view path);

/// Of the times of files, which count from 1601.
using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
constexpr std::int64_t ticks_until_1970 = 116'444'736'000'000'000;

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

struct Opening {
    DWORD access = 0;
    DWORD disposition = OPEN_EXISTING;
    DWORD flags = 0;
    DWORD sharing = share_all;
    SECURITY_ATTRIBUTES* security = nullptr;
};

Descriptor open_path(const std::string& path, const Opening& how);
/// Only to ask about a file or a folder.
Descriptor open_to_ask(const std::string& path, bool follows_links = true);

/// The path of a loaded library, or with null of the program.
std::string path_of_module(HMODULE module);

/// One word of a command line, as a program's C library reads it.
std::string quoted_word(std::string_view word);

} // namespace clfilter::windows
