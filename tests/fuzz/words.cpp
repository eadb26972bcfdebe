// The library's words, one a line, against the options of apply.

#include "library/words.hpp"

#include "base/text.hpp"
#include "frontend/apply_options.hpp"
#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    std::vector<std::string> words;
    for (const std::string_view line : split(input, '\n'))
        words.emplace_back(line.substr(0, line.find('\0')));
    std::vector<const char*> list(words.size() + 1);
    std::ranges::transform(words, list.begin(), &std::string::c_str);
    ApplyOptions given;
    std::vector<std::string> others;
    take_words(list.data(), given.chain.options() + given.for_files() + given.for_pictures(),
               [&](const std::string& word) { others.push_back(word); });
    std::erase_if(words, [](const std::string& word) { return word.starts_with('-'); });
    require(others == words, "all that is no option is passed on, in its order");
}

} // namespace clfilter::fuzz
