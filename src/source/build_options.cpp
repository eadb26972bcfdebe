#include "source/build_options.hpp"

#include "base/os/filesystem.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace clfilter {

bool is_harmless_flag(std::string_view flag) {
    return (flag.starts_with("-cl-") || flag.starts_with("-W") || flag == "-w") &&
           std::ranges::none_of(flag, [](char c) { return c <= ' ' || c > '~'; });
}

BuildOptions parse_build_options(std::string_view text) {
    BuildOptions options;
    std::error_code gone;
    const std::vector<std::string> words = split_words(text).words;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const bool is_define = word->starts_with("-D");
        if (is_define || word->starts_with("-I")) {
            const std::string value =
                word->size() == 2 && word + 1 != words.end() ? *++word : word->substr(2);
            if (is_define)
                options.source.defines.push_back(value);
            else
                options.source.include_folders.push_back(fs::absolute(value, gone));
        } else if (is_harmless_flag(*word) && !word->starts_with("-cl-nv-") &&
                   !word->starts_with("-cl-intel-")) {
            options.source.build_options.push_back(*word);
        } else {
            options.others.push_back(*word);
        }
    }
    options.source.include_folders.push_back(fs::current_path(gone));
    return options;
}

} // namespace clfilter
