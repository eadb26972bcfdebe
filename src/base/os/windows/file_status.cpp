#include "base/os/file_status.hpp"

#include "base/hash.hpp"
#include "base/os/windows/api.hpp"
#include "base/utf8.hpp"

namespace clfilter {
namespace {

using windows::handle_of;

std::pair<std::int64_t, std::int64_t> since_1970(LARGE_INTEGER time) {
    const windows::Ticks ticks(time.QuadPart - windows::ticks_until_1970);
    const auto seconds = std::chrono::floor<std::chrono::seconds>(ticks);
    return {seconds.count(), std::chrono::nanoseconds(ticks - seconds).count()};
}

/// For a drive that gives its files no numbers, as some clouds' do.
std::uint64_t number_by_name(HANDLE file) {
    return hash64(windows::narrow(windows::text_from([&](wchar_t* to, DWORD size) {
                                      return GetFinalPathNameByHandleW(file, to, size,
                                                                       VOLUME_NAME_NT);
                                  }).value_or(L"")));
}

std::u32string folded_letters(std::string_view text) {
    std::u32string letters;
    while (!text.empty()) {
        const Utf8Char first = first_utf8(text);
        letters += first.code == '\\' ? '/' : folded_case(first.code);
        text.remove_prefix(std::max<std::size_t>(first.size, 1));
    }
    return letters;
}

/// Takes what stands for one letter off `glob`, and tells whether it matches.
bool take_one(std::u32string_view& glob, char32_t letter) {
    const bool is_negated = glob.starts_with(U"[!") || glob.starts_with(U"[^");
    const std::size_t first = is_negated ? 2 : 1;
    const std::size_t end = glob[0] == '[' ? glob.find(']', first + 1) : std::u32string_view::npos;
    bool matches = glob[0] == '?' || glob[0] == letter;
    if (end == std::u32string_view::npos) {
        glob.remove_prefix(1);
        return matches;
    }
    matches = false;
    for (std::size_t at = first; at < end; ++at) {
        const char32_t lowest = glob[at];
        at += at + 2 < end && glob[at + 1] == '-' ? 2 : 0;
        matches |= letter >= lowest && letter <= glob[at];
    }
    glob.remove_prefix(end + 1);
    return matches != is_negated;
}

} // namespace

std::optional<FileStatus> status_of(const std::string& path, Symlinks links) {
    if (windows::names_device(path))
        return FileStatus();
    const Descriptor file = windows::open_to_ask(path, links == Symlinks::follow);
    return file ? status_of(file.get()) : std::nullopt;
}

std::optional<FileStatus> status_of(int fd) {
    if (GetFileType(handle_of(fd)) != FILE_TYPE_DISK)
        return FileStatus();
    BY_HANDLE_FILE_INFORMATION all{};
    FILE_BASIC_INFO times{};
    if (!GetFileInformationByHandle(handle_of(fd), &all) ||
        !GetFileInformationByHandleEx(handle_of(fd), FileBasicInfo, &times, sizeof times)) {
        windows::fail_with();
        return std::nullopt;
    }
    const std::uint64_t number = std::uint64_t{all.nFileIndexHigh} << 32 | all.nFileIndexLow;
    return FileStatus{
        .id = {all.dwVolumeSerialNumber,
               number == 0 || number == UINT64_MAX ? number_by_name(handle_of(fd)) : number},
        .is_regular = (all.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0,
        .size = std::uint64_t{all.nFileSizeHigh} << 32 | all.nFileSizeLow,
        .links = all.nNumberOfLinks,
        .modified = since_1970(times.LastWriteTime),
        // FAT has no such date.
        .changed =
            since_1970(times.ChangeTime.QuadPart != 0 ? times.ChangeTime : times.LastWriteTime)};
}

bool may(Right right, const std::string& path) {
    const DWORD access =
        (right == Right::write ? 0 : FILE_READ_DATA) | (right == Right::read ? 0 : FILE_WRITE_DATA);
    // The rights are looked at before the other programs that have it open.
    return windows::open_path(path, {access, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS}) ||
           windows::is_held_by_another();
}

bool matches_glob(const std::string& glob, const std::string& name) {
    const std::u32string pattern = folded_letters(glob);
    const std::u32string letters = folded_letters(name);
    std::u32string_view rest = pattern;
    // Only the last star need ever take more.
    std::optional<std::u32string_view> behind_star;
    std::size_t star_end = 0;
    for (std::size_t at = 0; at < letters.size();) {
        if (rest.starts_with('*')) {
            behind_star = rest = rest.substr(1);
            star_end = at;
        } else if (!rest.empty() && take_one(rest, letters[at])) {
            ++at;
        } else if (behind_star) {
            rest = *behind_star;
            at = ++star_end;
        } else {
            return false;
        }
    }
    return rest.find_first_not_of('*') == std::u32string_view::npos;
}

} // namespace clfilter
