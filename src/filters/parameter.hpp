#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clfilter {

/// One row of a filter's parameter table. Parsing, help and docs all come from it.
struct Parameter {
    enum class Type { choice, integer, real, level, list, size, colour, text };

    std::string name;
    Type type = Type::text;
    std::string default_value; ///< As a user would type it; empty if there is none.
    std::string help;
    std::vector<std::string> choices; ///< For a number, the words that may stand in its place.
    double lowest = 0;
    double highest = 0;
    /// Further words for `choices`, each with the one that it stands for.
    std::vector<std::pair<std::string, std::string>> synonyms;
    /// Whether its text is a file's path, or several between commas. One that begins with @ is not.
    enum class Paths { none, one, several } paths = Paths::none;
    std::vector<std::string> other_names;
    bool takes_percent = false; ///< For a factor: 50% is 0.5.
    bool takes_classes = false; ///< For a colour: one level may be any whole number.
    bool is_prose = false; ///< For a first text: it goes on until a colon, a name and = follow.

    /// The first of `choices` is the default.
    static Parameter choice(std::string name, std::vector<std::string> choices, std::string help);
    static Parameter integer(std::string name, int lowest, int highest, std::string default_value,
                             std::string help);
    static Parameter real(std::string name, double lowest, double highest,
                          std::string default_value, std::string help);
    /// The range is in levels.
    static Parameter level(std::string name, double lowest, double highest,
                           std::string default_value, std::string help);
    static Parameter path(std::string name, std::string help, Paths paths = Paths::one);
    static Parameter list(std::string name, double lowest, double highest, std::string help);

    static Parameter size(std::string name, std::string help);
    /// What fills new parts of a picture. It may be transparent, and has no default.
    static Parameter background(std::string name, std::string help);

    [[nodiscard]] bool is_called(std::string_view word) const;
    [[nodiscard]] bool takes(std::string_view text) const;
    /// Whether `text` is a value of a form that tells this parameter from a number or a text: one
    /// of its words, a size or a percentage.
    [[nodiscard]] bool recognizes(std::string_view text) const;
    /// What may be typed, such as "a number from 0 to 255".
    [[nodiscard]] std::string accepts() const;
    /// The numbers in `text`: a choice's index, a size's two sides, a colour's three levels (and a
    /// fourth, 0, if it is transparent), a
    /// Level's two members, and none for text or for a word in place of a number. A usage Error if
    /// it is not accepted, which names any of `others` that it may have been meant for.
    [[nodiscard]] std::vector<double> parse(std::string_view text,
                                            std::span<const Parameter> others = {}) const;
};

} // namespace clfilter
