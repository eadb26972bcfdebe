#include "base/utf8.hpp"

#include <clocale>
#include <cwctype>

namespace clfilter {

char32_t folded_case(char32_t code) {
    static const locale_t unicode = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    // Through the capital, which unites the two small sigmas.
    return unicode ? ::towlower_l(::towupper_l(code, unicode), unicode) : std::towlower(code);
}

} // namespace clfilter
