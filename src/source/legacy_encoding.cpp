#include "source/legacy_encoding.hpp"

#include "base/utf8.hpp"

#include <algorithm>
#include <cstdint>

namespace clfilter {
namespace {

constexpr bool in(int byte, int first, int last) {
    return byte >= first && byte <= last;
}

bool is_ascii_letter(int byte) {
    return in(byte | 0x20, 'a', 'z');
}

/// A byte above 0x7F, with its neighbours; 0 stands for the line's start or end.
struct Context {
    int before;
    int lead;
    int next;
    int after_next;
};

/// How an encoding reads the bytes at one place, and what that says for the encoding.
struct Reading {
    int size;
    int evidence; ///< For each byte, from `everyday` down to `impossible`.
};

constexpr int everyday = 4;
constexpr int plausible = 3;
constexpr int rare = 1;
constexpr int odd = -2;
constexpr Reading impossible{1, -40};

/// The no-break space, quotes and dashes, which the Windows code pages share.
bool is_windows_punctuation(Context c) {
    return (c.lead == 0xA0 || in(c.lead, 0x91, 0x94) || in(c.lead, 0x96, 0x97)) && c.next != '\\';
}

/// Whether a double-byte character here would stand alone among ASCII, and its second byte has a
/// better reading: the escape in "25 degrees, backslash, n", or the name after a pasted dash.
bool splits_better(Context c) {
    if (c.before >= 0x80 || c.after_next >= 0x80)
        return false;
    return c.next == '\\' ? c.after_next == 'n' || c.after_next == 't' || c.after_next == 'r'
                          : is_windows_punctuation(c) && is_ascii_letter(c.next);
}

Reading shift_jis(Context c) {
    if (in(c.lead, 0xA1, 0xDF)) // Half-width katakana
        return {1, rare};
    if (!(in(c.lead, 0x81, 0x9F) || in(c.lead, 0xE0, 0xFC)) || !in(c.next, 0x40, 0xFC) ||
        c.next == 0x7F)
        return impossible;
    // Punctuation and kana, then the first level of kanji.
    return {2, c.lead <= 0x83 ? everyday + 1 : in(c.lead, 0x88, 0x98) ? everyday : rare};
}

Reading gbk(Context c) {
    if (!in(c.lead, 0x81, 0xFE) || !in(c.next, 0x40, 0xFE) || c.next == 0x7F)
        return impossible;
    if (in(c.next, 0x88, 0x98) && c.after_next == '\\') // Far more likely a kanji of Shift-JIS.
        return {2, odd};
    // Punctuation and the first level of GB 2312.
    const bool common =
        c.next >= 0xA1 && (c.lead == 0xA1 || c.lead == 0xA3 || in(c.lead, 0xB0, 0xD7));
    return {2, common ? everyday : rare};
}

Reading big5(Context c) {
    if (!in(c.lead, 0x81, 0xFE) || !(in(c.next, 0x40, 0x7E) || in(c.next, 0xA1, 0xFE)))
        return impossible;
    return {2, !in(c.lead, 0xA1, 0xC6) ? rare : c.next < 0x80 ? everyday : plausible};
}

Reading euc_jp(Context c) {
    if (!(in(c.lead, 0xA1, 0xFE) || c.lead == 0x8E) || !in(c.next, 0xA1, 0xFE))
        return impossible;
    return {2, in(c.lead, 0xA4, 0xA5) ? everyday + 1 : c.lead <= 0xCF ? plausible : rare};
}

Reading euc_kr(Context c) {
    if (!in(c.lead, 0xA1, 0xFE) || !in(c.next, 0xA1, 0xFE))
        return impossible;
    return {2, in(c.lead, 0xB0, 0xC8) ? everyday + 1 : c.lead <= 0xA3 ? plausible : odd};
}

/// Cyrillic letters stand in runs, apart from Latin ones, and capitals only begin a run.
Reading windows_1251(Context c) {
    if (c.lead < 0xC0)
        return {1, is_windows_punctuation(c) ? rare : odd};
    if (is_ascii_letter(c.before) || is_ascii_letter(c.next))
        return {1, odd};
    if (c.before < 0xC0 && c.next < 0xC0)
        return {1, rare};
    return {1, c.lead >= 0xE0 || c.before < 0x80 ? everyday : c.before < 0xE0 ? rare + 1 : odd};
}

/// The same letters with the cases swapped. In lower case they overlap everyday Chinese, which
/// must keep the benefit of the doubt.
Reading koi8(Context c) {
    const auto swapped = [](int byte) {
        return byte == 0xA3 ? 0xE5 : byte >= 0xC0 ? byte ^ 0x20 : byte;
    };
    const Reading reading = windows_1251({swapped(c.before), swapped(c.lead), swapped(c.next), 0});
    return {1, std::min(reading.evidence, plausible)};
}

/// Accented letters stand singly among ASCII ones.
Reading windows_1252(Context c) {
    if (is_windows_punctuation(c))
        return {1, c.before < 0x80 || c.lead == 0xA0 ? everyday : rare};
    if (c.lead < 0xC0)
        return {1, c.lead > 0xA0 && c.before < 0x80 && c.next < 0x80 ? rare + 1 : odd};
    if (is_ascii_letter(c.before) || is_ascii_letter(c.next))
        return {1, everyday + 1};
    return {1, c.before < 0x80 && c.next < 0x80 ? rare + 1 : odd};
}

struct Encoding {
    const char* name;
    Reading (*read)(Context);
};

/// On equal evidence the earlier wins. The double-byte encodings lead because their error is the
/// lesser: a continuation that is missed fails to compile, while a false one silently eats a line.
constexpr std::array<Encoding, 8> encodings{{{"CP932", shift_jis},
                                             {"GBK", gbk},
                                             {"BIG5", big5},
                                             {"EUC-JP", euc_jp},
                                             {"EUC-KR", euc_kr},
                                             {"CP1252", windows_1252},
                                             {"CP1251", windows_1251},
                                             {"KOI8-R", koi8}}};

/// Calls `visit(bytes, evidence)` for each character of `line`.
template <typename Visit>
void walk(std::string_view line, const Encoding& encoding, Visit visit) {
    const auto byte = [&](std::size_t at) {
        return at < line.size() ? static_cast<unsigned char>(line[at]) : 0;
    };
    for (std::size_t at = 0; at < line.size();) {
        const Context context{byte(at - 1), byte(at), byte(at + 1), byte(at + 2)};
        Reading reading = context.lead < 0x80 ? Reading{1, 0} : encoding.read(context);
        if (reading.size == 2 && splits_better(context))
            reading.evidence = odd;
        visit(line.substr(at, reading.size), reading.evidence * reading.size);
        at += reading.size;
    }
}

struct Fit {
    std::int64_t evidence = 0;
    bool possible = true;
    /// Which of the line's ASCII bytes it takes into a character, where that can change the code.
    std::string swallowed;
};
using Fits = std::array<Fit, encodings.size()>;

Fits fit_line(std::string_view line) {
    Fits fits;
    for (std::size_t e = 0; e < encodings.size(); ++e) {
        walk(line, encodings[e], [&](std::string_view bytes, int evidence) {
            fits[e].evidence += evidence;
            fits[e].possible &= evidence != impossible.evidence;
            if (bytes.size() == 2 && bytes[1] > 0 && !is_ascii_letter(bytes[1]))
                fits[e].swallowed += std::to_string(bytes.data() - line.data()) + " ";
        });
    }
    return fits;
}

std::size_t best_of(const Fits& fits) {
    return std::ranges::max_element(fits, {}, &Fit::evidence) - fits.begin();
}

/// A few characters of a double-byte or Cyrillic text can form valid two-byte UTF-8. Longer
/// sequences, or such a pair in Western text, hardly ever come about by chance.
bool may_be_utf8_by_chance(std::string_view line, const Encoding& encoding) {
    unsigned char highest = 0;
    for (const char byte : line)
        highest = std::max(highest, static_cast<unsigned char>(byte));
    return encoding.read != windows_1252 && in(highest, 0xC2, 0xDF);
}

char32_t code_of(std::string_view bytes, TextDecoder& converter) {
    if (static_cast<unsigned char>(bytes[0]) < 0x80)
        return static_cast<char32_t>(bytes[0]);
    const char32_t code = first_utf8(converter.to_utf8(bytes).value_or("")).code;
    return code < 0x80 ? replacement_character : code;
}

} // namespace

std::vector<SourceChar> decode_line(std::string_view line, TextDecoder& converter) {
    constexpr std::size_t longest = 4;
    std::vector<SourceChar> chars;
    while (!line.empty()) {
        SourceChar found(replacement_character, line.substr(0, 1));
        for (std::size_t size = longest; size >= 1; --size) // The shortest valid reading wins.
            if (const char32_t code = code_of(line.substr(0, size), converter);
                code != replacement_character)
                found = {code, line.substr(0, size)};
        chars.push_back(found);
        line.remove_prefix(found.size);
    }
    return chars;
}

std::vector<std::optional<DecodedLine>>
decode_legacy_lines(std::span<const std::string_view> lines) {
    std::vector<std::optional<DecodedLine>> decoded(lines.size());
    if (std::all_of(lines.begin(), lines.end(), is_utf8))
        return decoded;
    Fits whole;
    for (const std::string_view line : lines) {
        const Fits fits = fit_line(is_utf8(line) ? "" : line);
        for (std::size_t e = 0; e < encodings.size(); ++e)
            whole[e].evidence += fits[e].evidence;
    }
    const std::size_t usual = best_of(whole);

    // What one everyday double-byte character is worth.
    constexpr int narrow_lead = 2 * everyday;
    std::array<std::optional<TextDecoder>, encodings.size()> converters;
    for (std::size_t number = 0; number < lines.size(); ++number) {
        const std::string_view line = lines[number];
        const Fits own = fit_line(line);
        if (is_utf8(line) &&
            !(own[usual].possible && may_be_utf8_by_chance(line, encodings[usual])))
            continue;
        // A line that was pasted from a file in another encoding speaks for itself.
        const bool pasted = own[best_of(own)].evidence - own[usual].evidence > 2 * narrow_lead;
        const Fits& judged = pasted ? own : whole;
        const std::size_t chosen = best_of(judged);

        DecodedLine& result = decoded[number].emplace();
        for (std::size_t e = 0; e < encodings.size(); ++e)
            if (own[e].possible && own[e].swallowed != own[chosen].swallowed &&
                (judged[chosen].evidence - judged[e].evidence < narrow_lead ||
                 own[e].evidence > own[chosen].evidence))
                result.doubtful_as = encodings[chosen].name;
        if (!converters[chosen])
            converters[chosen].emplace(encodings[chosen].name);
        walk(line, encodings[chosen], [&](std::string_view bytes, int /*evidence*/) {
            result.chars.emplace_back(code_of(bytes, *converters[chosen]), bytes);
        });
    }
    return decoded;
}

} // namespace clfilter
