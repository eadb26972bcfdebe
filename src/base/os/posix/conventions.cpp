#include "base/os/conventions.hpp"

#include "base/os/machine.hpp"
#include "base/text.hpp"

namespace clfilter {

std::string conventions::cache_folder() {
    for (const auto& [variable, below] :
         {std::pair{"XDG_CACHE_HOME", "/clfilter"}, {"HOME", "/.cache/clfilter"}})
        if (const std::string value = environment_variable(variable); !value.empty())
            return value + below;
    return "";
}

std::vector<std::string> conventions::temporary_folders() {
    return {environment_variable("TMPDIR"), "/tmp", "/dev/shm"};
}

std::string shell_word(std::string_view text) {
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@";
    if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos)
        return std::string(text);
    std::string word = "'";
    for (const char c : text)
        word += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return word + "'";
}

} // namespace clfilter
