#include "library/words.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace clfilter {
namespace {

const Option& option_named(const Options& options, std::string_view name) {
    for (const Option& option : options)
        if (contains(option.names, name) && std::ranges::count(split(option.names, ','), name) > 0)
            return option;
    std::vector<std::string> names;
    for (const Option& option : options)
        names.push_back(option.name_list().back());
    throw Error(Fault::usage, "this call has no option {}{}", quote(name), suggestion(name, names));
}

} // namespace

void take_words(const char* const* words, const Options& options,
                const std::function<void(const std::string&)>& take) {
    for (; words && *words; ++words) {
        const std::string word = *words;
        if (!word.starts_with('-')) {
            take(word);
            continue;
        }
        const std::string name = word.substr(0, word.find('='));
        const Option& option = option_named(options, name);
        if (option.value.empty() != (name == word) && option.optional_value.empty())
            throw Error(Fault::usage, "{} {}", name,
                        name == word ? fmt::format("needs a value, as in {}={}", name, option.value)
                                     : "takes no value");
        try {
            option.take(word.substr(std::min(name.size() + 1, word.size())));
        } catch (const Error& error) {
            throw Error(error.fault(), "{} {}", name, error.what());
        }
    }
}

} // namespace clfilter
