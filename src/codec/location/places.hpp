#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clfilter {

/// What a field is known to hold.
enum class Holds {
    fact,    ///< Numbers or a choice among settings, which stay.
    credit,  ///< The name of a person, a program or a device, which stays if it tells no place.
    caption, ///< Free text, which stays only if it is words that tell no place.
    unknown, ///< Anything, so it goes.
};

/// Whether a field of this name may be about a place, as "GPSLatitude" or "stage_lon" may.
bool may_name_place(std::string_view name);

/// Tells whether free text gives away where a picture was taken.
class Places {
public:
    /// For the value of a field such as "City". Commas part names, and the first 64 count.
    void note(std::string_view names);
    /// For a maker's note, in which any word may be a place's name.
    void note_unknown(std::string_view bytes);

    /// Whether `text` has coordinates or one of the noted names, or is not words at all.
    [[nodiscard]] bool are_told_by(std::string_view text) const;
    [[nodiscard]] bool allow(Holds kind, std::string_view text) const;

private:
    std::vector<std::u32string> names_; ///< Only their letters and digits, in lower case.
    std::set<std::string, std::less<>> unknown_words_;
};

} // namespace clfilter
