#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clfilter {

/// What a field is known to hold.
enum class Holds {
    fact,    ///< A setting, a date or a credit, which stays.
    caption, ///< Free text, which stays if it tells no place.
    unknown, ///< Anything, so it goes.
};

/// Whether a field of this name may be about a place, as "GPSLatitude" or "stage_lon" may.
bool may_name_place(std::string_view name);

/// Tells whether free text gives away where a picture was taken.
class Places {
public:
    /// For the value of a field such as "City". The first 64 count.
    void note(std::string_view name);

    /// Whether `text` has coordinates or one of the noted names, or is not words at all.
    [[nodiscard]] bool are_told_by(std::string_view text) const;
    [[nodiscard]] bool allow(Holds kind, std::string_view text) const {
        return kind == Holds::fact || (kind == Holds::caption && !are_told_by(text));
    }

private:
    std::vector<std::string> names_; ///< In lower case.
};

} // namespace clfilter
