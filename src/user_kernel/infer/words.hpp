#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace clfilter {

/// `name=value` for an argument, or `@name=value` for the binding.
struct Word {
    std::string name;
    std::string value;
    std::string folder; ///< Where a relative path in the value starts.

    [[nodiscard]] bool is_option() const { return name.starts_with('@'); }
    /// The `file:`, `bytes:` or `image:ORDER:TYPE:` before a path, if there is one.
    [[nodiscard]] std::string prefix() const;
    /// The value as a path, without that.
    [[nodiscard]] std::string path() const;
    /// Whether it asks for the numbers in a file: by a prefix, or as the path of an `.npy`.
    [[nodiscard]] bool names_array_file() const;
};

/// Words in the order of their first mention, with one value a name.
class Words {
public:
    /// Reads words that are separated by colons, and also by blanks if `blanks_separate`. Only
    /// where a `name=` follows does one end a word, so values may hold both. A usage Error for text
    /// that is no word, and for a name that is given twice.
    static Words parse(std::string_view text, bool blanks_separate = false,
                       const std::string& folder = "");

    [[nodiscard]] const Word* find(std::string_view name) const;
    [[nodiscard]] std::optional<std::string> value(std::string_view name) const;
    void set(Word word);
    /// Sets it unless it has a value.
    void suggest(const std::string& name, const std::string& value);
    /// These words, and `others` in place of any of the same name.
    [[nodiscard]] Words with(const Words& others) const;
    [[nodiscard]] Words without(const std::function<bool(const Word&)>& is_dropped) const;

    /// ":name=value" for each, as they would follow a file's name.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] auto begin() const { return words_.begin(); }
    [[nodiscard]] auto end() const { return words_.end(); }
    [[nodiscard]] std::size_t size() const { return words_.size(); }
    static auto fields(auto& self) { return std::tie(self.words_); }

private:
    std::vector<Word> words_;
};

} // namespace clfilter
