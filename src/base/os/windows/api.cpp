#include "base/os/windows/api.hpp"

#include "base/os/paths.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

#include <algorithm>

namespace clfilter::windows {
namespace {

HANDLE own_standard_output = nullptr;

bool is_reserved(std::string_view name) {
    const std::string stem = lower_case(trim(name.substr(0, name.find('.'))));
    return is_among(stem, {"con", "prn", "aux", "nul", "conin$", "conout$"}) ||
           ((stem.starts_with("com") || stem.starts_with("lpt")) &&
            is_among(std::string_view(stem).substr(3),
                     {"1", "2", "3", "4", "5", "6", "7", "8", "9", "\u00B9", "\u00B2", "\u00B3"}));
}

/// 0 if there is none.
int fault_of_name(std::string_view name) {
    if (!is_utf8(name))
        return not_utf8;
    if (name.ends_with('"'))
        return stray_quote;
    // A colon would name a stream inside the file before it.
    if (name.find_first_of("<>:\"|?*") != std::string_view::npos ||
        std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
        return reserved_sign;
    if (name != "." && name != ".." && (name.ends_with('.') || name.ends_with(' ')))
        return trailing_dot;
    return is_reserved(name) ? reserved_name : 0;
}

std::string without_long_prefix(std::string path) {
    path = with_slashes(std::move(path));
    return path.starts_with("//?/UNC/")                                    ? "/" + path.substr(7)
           : path.starts_with("//?/") && path.size() > 5 && path[5] == ':' ? path.substr(4)
                                                                           : path;
}

} // namespace

std::wstring wide(std::string_view text) {
    std::wstring result(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    result.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, result.data(), size));
    return result;
}

std::string narrow(std::wstring_view text) {
    std::string result(3 * text.size(), '\0');
    const int size = static_cast<int>(text.size());
    result.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), size, result.data(), 3 * size,
                                      nullptr, nullptr));
    return result;
}

bool fail_with(DWORD code) {
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
        errno = EACCES;
        break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        errno = EEXIST;
        break;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        errno = EPIPE;
        break;
    default:
        errno = first_code + static_cast<int>(code);
    }
    return false;
}

bool is_held_by_another() {
    return errno == first_code + ERROR_SHARING_VIOLATION;
}

HANDLE handle_of(int fd) {
    if (fd == standard_output && own_standard_output)
        return own_standard_output;
    return fd >= standard_input && fd <= standard_error ? GetStdHandle(STD_INPUT_HANDLE - fd)
                                                        : LongToHandle(fd);
}

Descriptor owned(HANDLE handle) {
    if (handle && handle != INVALID_HANDLE_VALUE)
        return Descriptor(HandleToLong(handle));
    fail_with();
    return {};
}

void keep_standard_output_apart(HANDLE handle) {
    own_standard_output = handle;
}

bool names_device(std::string_view path) {
    const std::string name = lower_case(with_slashes(std::string(path)));
    return name == "nul" || name == "con" || name.starts_with("//./");
}

std::optional<std::wstring> system_path(const std::string& given) {
    if (names_device(given))
        return wide(given);
    const std::string path = without_long_prefix(given);
    if (path.empty()) {
        errno = ENOENT;
        return std::nullopt;
    }
    const std::string names = fs::path(path).relative_path();
    for (const std::string_view name : split(names, '/')) {
        if (const int fault = fault_of_name(name); fault != 0) {
            errno = fault;
            return std::nullopt;
        }
    }
    const auto whole = text_from([&, typed = wide(path)](wchar_t* to, DWORD size) {
        return GetFullPathNameW(typed.c_str(), size, to, nullptr);
    });
    if (!whole) {
        fail_with();
        return std::nullopt;
    }
    return whole->starts_with(LR"(\\?\)") ? *whole
           : whole->starts_with(LR"(\\)") ? LR"(\\?\UNC)" + whole->substr(1)
                                          : LR"(\\?\)" + *whole;
}

std::string plain_path(std::wstring_view path) {
    return without_long_prefix(narrow(path));
}

Descriptor open_path(const std::string& path, const Opening& how) {
    const auto name = system_path(path);
    return name ? owned(CreateFileW(name->c_str(), how.access, how.sharing, how.security,
                                    how.disposition, how.flags, nullptr))
                : Descriptor();
}

Descriptor open_to_ask(const std::string& path, bool follows_links) {
    const DWORD of_link = follows_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT;
    return open_path(path,
                     {FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | of_link});
}

std::string path_of_module(HMODULE module) {
    return plain_path(text_from([&](wchar_t* to, DWORD size) {
                          return GetModuleFileNameW(module, to, size);
                      }).value_or(L""));
}

std::string quoted_word(std::string_view word) {
    std::string quoted = "\"";
    std::size_t backslashes = 0; // They are special only before a quote.
    for (const char c : word) {
        if (c == '"')
            quoted.append(backslashes + 1, '\\');
        backslashes = c == '\\' ? backslashes + 1 : 0;
        quoted += c;
    }
    return quoted.append(backslashes, '\\') + '"';
}

} // namespace clfilter::windows
