#include "base/os/conventions.hpp"

#include "base/os/filesystem.hpp"
#include "base/os/machine.hpp"
#include "base/os/windows/api.hpp"
#include "base/text.hpp"

namespace clfilter {

std::string conventions::cache_folder() {
    const std::string data = environment_variable("LOCALAPPDATA");
    return data.empty() ? "" : data + "\\clfilter\\cache";
}

std::vector<std::string> conventions::temporary_folders() {
    const auto folder =
        windows::text_from([](wchar_t* to, DWORD size) { return GetTempPathW(size, to); });
    return {fs::path(windows::plain_path(folder.value_or(L"./"))).parent_path()};
}

std::string shell_word(std::string_view text) {
    // PowerShell takes a comma for a list, and an @ for a variable.
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:./\\";
    return !text.empty() && text.find_first_not_of(plain) == std::string_view::npos
               ? std::string(text)
               : windows::quoted_word(text);
}

} // namespace clfilter
