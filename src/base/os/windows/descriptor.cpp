#include "base/os/descriptor.hpp"

#include "base/os/conventions.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/windows/api.hpp"
#include "base/sizes.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"

#include <array>
#include <random>

namespace clfilter {
namespace {

using windows::fail_with;
using windows::handle_of;

/// More at once may fail on a server's share.
constexpr std::size_t largest_transfer = 16 * mebibyte;

/// Null, for the file's own position, if there is no offset.
OVERLAPPED* place_at(OVERLAPPED& place, std::optional<std::uint64_t> offset, std::size_t done) {
    place.Offset = static_cast<DWORD>(offset.value_or(0) + done);
    place.OffsetHigh = static_cast<DWORD>((offset.value_or(0) + done) >> 32);
    return offset ? &place : nullptr;
}

std::ptrdiff_t read_once(int fd, void* data, std::size_t size, OVERLAPPED* place) {
    for (DWORD count = 0;;) {
        if (!ReadFile(handle_of(fd), data, static_cast<DWORD>(std::min(size, largest_transfer)),
                      &count, place))
            return GetLastError() == ERROR_HANDLE_EOF || fail_with() || errno == EPIPE ? 0 : -1;
        // In a pipe, that is the other end's write of nothing.
        if (DWORD left = 0; count > 0 || size == 0 ||
                            !PeekNamedPipe(handle_of(fd), nullptr, 0, nullptr, &left, nullptr))
            return count;
    }
}

std::ptrdiff_t read_all(int fd, std::optional<std::uint64_t> offset, void* data, std::size_t size) {
    std::size_t done = 0;
    for (std::ptrdiff_t count = 1; done < size && count > 0; done += count) {
        OVERLAPPED place{};
        count = read_once(fd, static_cast<char*>(data) + done, size - done,
                          place_at(place, offset, done));
        if (count < 0)
            return -1;
    }
    return static_cast<std::ptrdiff_t>(done);
}

bool write_all(int fd, std::optional<std::uint64_t> offset, const void* data, std::size_t size) {
    DWORD count = 0;
    for (std::size_t done = 0; done < size; done += count)
        if (OVERLAPPED place{};
            !WriteFile(handle_of(fd), static_cast<const char*>(data) + done,
                       static_cast<DWORD>(std::min(size - done, largest_transfer)), &count,
                       place_at(place, offset, done)))
            return fail_with();
    return true;
}

/// A console shows UTF-16 rightly whatever its code page is, and that stays as it is.
bool write_to_console(HANDLE console, std::string_view bytes) {
    const std::wstring text = windows::wide(bytes);
    DWORD count = 0;
    for (std::size_t done = 0; done < text.size(); done += count)
        if (!WriteConsoleW(console, &text[done], static_cast<DWORD>(text.size() - done), &count,
                           nullptr))
            return fail_with();
    return true;
}

Descriptor create_named_by(std::string& pattern, DWORD flags) {
    constexpr std::size_t digits = 6;
    for (std::random_device random;;) {
        pattern.replace(pattern.size() - digits, digits, fmt::format("{:06x}", random() >> 8));
        if (Descriptor file =
                windows::open_path(pattern, {GENERIC_READ | GENERIC_WRITE, CREATE_NEW, flags});
            file || errno != EEXIST)
            return file;
    }
}

} // namespace

Descriptor::~Descriptor() {
    if (fd_ >= 0)
        CloseHandle(handle_of(fd_));
}

std::string system_cause(int number) {
    switch (number) {
    case windows::reserved_name:
        return "Windows keeps the names CON, PRN, AUX, NUL, COM1 to COM9 and LPT1 to LPT9 for "
               "devices, with any extension";
    case windows::reserved_sign:
        return R"(Windows allows none of < > : " | ? * in a name)";
    case windows::stray_quote:
        return "it ends in a quote, which a backslash before the closing quote has kept; leave "
               "that backslash out";
    case windows::not_utf8:
        return "its name is written in a code page; save the file that names it as UTF-8, or in "
               "cmd run chcp 65001 first";
    case windows::trailing_dot:
        return "Windows allows no name that ends in a dot or a space";
    case windows::first_code + ERROR_SHARING_VIOLATION:
    case windows::first_code + ERROR_LOCK_VIOLATION:
        return "another program has it open; close it there";
    default:
        break;
    }
    if (number < windows::first_code)
        return std::generic_category().message(number);
    std::array<wchar_t, 512> text{};
    const auto code = static_cast<DWORD>(number - windows::first_code);
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                       FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   nullptr, code, 0, text.data(), text.size(), nullptr);
    const std::string words = windows::narrow(text.data());
    return fmt::format("{} (error {})", words.substr(0, words.find_last_not_of(". ") + 1), code);
}

std::ptrdiff_t read_fully(int fd, void* data, std::size_t size) {
    return read_all(fd, std::nullopt, data, size);
}

bool write_fully(int fd, const void* data, std::size_t size) {
    if (DWORD mode = 0;
        GetFileType(handle_of(fd)) == FILE_TYPE_CHAR && GetConsoleMode(handle_of(fd), &mode))
        return write_to_console(handle_of(fd), {static_cast<const char*>(data), size});
    return write_all(fd, std::nullopt, data, size);
}

std::ptrdiff_t read_fully_at(int fd, std::uint64_t offset, void* data, std::size_t size) {
    return read_all(fd, offset, data, size);
}

bool write_fully_at(int fd, std::uint64_t offset, const void* data, std::size_t size) {
    return write_all(fd, offset, data, size);
}

Descriptor open_for_reading(const std::string& path) {
    if (path == standard_stream)
        return duplicate(standard_input);
    Descriptor file = windows::open_path(path, {GENERIC_READ});
    if (std::error_code unknown; !file && errno == EACCES)
        errno = fs::is_directory(path, unknown) ? EISDIR : EACCES;
    return file;
}

Descriptor open_without_waiting(const std::string& path) {
    return open_for_reading(path);
}

Descriptor duplicate(int fd) {
    HANDLE copy = nullptr;
    DuplicateHandle(GetCurrentProcess(), handle_of(fd), GetCurrentProcess(), &copy, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    return windows::owned(copy);
}

Descriptor create_program_file(const std::string& path) {
    return windows::open_path(path, {GENERIC_WRITE, CREATE_NEW});
}

Descriptor create_unique_file(std::string& pattern) {
    return create_named_by(pattern, 0);
}

bool is_at_start(int fd) {
    LARGE_INTEGER position{};
    return GetFileType(handle_of(fd)) == FILE_TYPE_DISK &&
           SetFilePointerEx(handle_of(fd), {}, &position, FILE_CURRENT) && position.QuadPart == 0;
}

bool await_ready(int fd, Ready ready, int milliseconds) {
    // Nothing tells when a pipe has bytes. It holds 4 KiB and a sleep takes 16 ms, so the first
    // looks only give way to the writer.
    constexpr double eager_ms = 2;
    const Stopwatch watch;
    for (DWORD count = 0; ready == Ready::to_read &&
                          PeekNamedPipe(handle_of(fd), nullptr, 0, nullptr, &count, nullptr) &&
                          count == 0;) {
        if (milliseconds >= 0 && watch.ms() >= milliseconds)
            return false;
        Sleep(watch.ms() < eager_ms ? 0 : 1);
    }
    return true;
}

std::ptrdiff_t read_some(int fd, void* data, std::size_t size) {
    return read_once(fd, data, size, nullptr);
}

void widen_pipe(int /*fd*/) {}

Descriptor open_spool() {
    std::string name = conventions::temporary_folders().at(0) + "/clfilter-XXXXXX";
    return create_named_by(name, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

} // namespace clfilter
