#include "base/os/windows/api.hpp"
#include "base/utf8.hpp"

namespace clfilter {

char32_t folded_case(char32_t code) {
    if (code > 0xFFFF) // No file system of Windows folds these.
        return code;
    auto letter = static_cast<wchar_t>(code);
    // Through the capital, which unites the two small sigmas.
    for (const DWORD way : {LCMAP_UPPERCASE, LCMAP_LOWERCASE})
        LCMapStringW(LOCALE_INVARIANT, way, &letter, 1, &letter, 1);
    return letter;
}

} // namespace clfilter
