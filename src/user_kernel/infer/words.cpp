#include "user_kernel/infer/words.hpp"

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "base/os/filesystem.hpp"
#include "base/text.hpp"
#include "source/directive.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Where the `=` of the word that begins `text` is, or 0 if no word does.
std::size_t equals_of(std::string_view text) {
    const std::size_t start = text.starts_with('@') ? 1 : 0;
    std::size_t at = start;
    while (at < text.size() && (is_word_char(text[at]) || (start > 0 && text[at] == '-') ||
                                static_cast<unsigned char>(text[at]) > 127))
        ++at;
    // Digits alone are an argument's position.
    if (at == start ||
        (text[start] >= '0' && text[start] <= '9' && !parse_integer(text.substr(0, at))))
        return 0;
    at = text.find_first_not_of(" \t", at);
    return at != std::string_view::npos && text[at] == '=' ? at : 0;
}

} // namespace

std::string Word::prefix() const {
    int parts = value.starts_with("image:")                                 ? 3
                : value.starts_with("file:") || value.starts_with("bytes:") ? 1
                                                                            : 0;
    std::size_t size = 0;
    for (; parts > 0 && size < value.size(); ++size)
        parts -= value[size] == ':' ? 1 : 0;
    return value.substr(0, size);
}

std::string Word::path() const {
    return fs::path(folder) / value.substr(prefix().size());
}

bool Word::names_array_file() const {
    return !prefix().empty() || lower_case(value).ends_with(".npy");
}

Words Words::parse(std::string_view text, bool blanks_separate, const std::string& folder) {
    const std::string_view separators = blanks_separate ? ": \t" : ":";
    const auto stripped = [](std::string_view part) {
        part.remove_prefix(std::min(part.find_first_not_of(": \t"), part.size()));
        return part.substr(0, part.find_last_not_of(": \t\r\n") + 1);
    };
    Words words;
    while (!(text = stripped(text)).empty()) {
        const std::size_t equals = equals_of(text);
        if (equals == 0)
            throw Error(Fault::usage, "{} must be name=value for an argument, or @name=value",
                        quote(text.substr(0, text.find(':'))));
        std::size_t end = text.find_first_of(separators, equals);
        for (; end != std::string_view::npos; end = text.find_first_of(separators, end + 1))
            if (const auto next = trim(text.substr(end + 1));
                equals_of(next) != 0 || next.starts_with('@'))
                break;
        end = std::min(end, text.size());
        Word word{std::string(trim(text.substr(0, equals))),
                  std::string(stripped(text.substr(equals + 1, end - equals - 1))), folder};
        if (word.value.empty())
            throw Error(Fault::usage, "{} needs a value", printable(word.name));
        if (words.find(word.name))
            throw Error(Fault::usage, "{} is given twice", printable(word.name));
        words.set(std::move(word));
        text.remove_prefix(end);
    }
    return words;
}

const Word* Words::find(std::string_view name) const {
    const auto found = std::ranges::find(words_, name, &Word::name);
    return found == end() ? nullptr : &*found;
}

std::optional<std::string> Words::value(std::string_view name) const {
    const Word* word = find(name);
    return word ? std::optional(word->value) : std::nullopt;
}

void Words::set(Word word) {
    if (const Word* old = find(word.name))
        words_[old - words_.data()] = std::move(word);
    else
        words_.push_back(std::move(word));
}

void Words::suggest(const std::string& name, const std::string& value) {
    if (!find(name))
        words_.push_back({name, value});
}

Words Words::with(const Words& others) const {
    Words result = *this;
    for (const Word& word : others)
        result.set(word);
    return result;
}

Words Words::without(const std::function<bool(const Word&)>& is_dropped) const {
    Words result = *this;
    std::erase_if(result.words_, is_dropped);
    return result;
}

std::string Words::text() const {
    std::string text;
    for (const Word& word : words_)
        text += ":" + word.name + "=" + word.value;
    return text;
}

} // namespace clfilter
