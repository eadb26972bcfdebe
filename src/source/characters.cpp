#include "source/characters.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace clfilter {
namespace {

struct Range {
    char32_t first;
    char32_t last = first;
};

bool within(char32_t code, std::initializer_list<Range> ranges) {
    return std::any_of(ranges.begin(), ranges.end(), [&](const Range& range) {
        return code >= range.first && code <= range.last;
    });
}

bool is_combining(char32_t code) {
    return within(code, {{0x300, 0x36F}, {0x20D0, 0x20DC}, {0x3099, 0x309A}});
}

} // namespace

bool is_invisible_space(char32_t code) {
    return within(code, {{0x180E}, {0x200B, 0x200F}, {0x2060}, {0xFEFF}});
}

bool is_unicode_space(char32_t code) {
    return is_invisible_space(code) || within(code, {{0x85},
                                                     {0xA0},
                                                     {0x1680},
                                                     {0x2000, 0x200A},
                                                     {0x2028, 0x2029},
                                                     {0x202F},
                                                     {0x205F},
                                                     {0x3000}});
}

std::optional<char> look_alike(char32_t code) {
    constexpr char32_t full_width_shift = 0xFEE0;
    if (within(code, {{0xFF01, 0xFF5E}}))
        return static_cast<char>(code - full_width_shift);
    constexpr std::pair<char, std::u32string_view> imitations[] = {
        {'-', U"\u00AD\u02D7\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u30FC\uFE58\uFE63\uFF70"},
        {'\'', U"\u00B4\u02BC\u2018\u2019\u201A\u201B\u2032"},
        {'"', U"\u201C\u201D\u201E\u201F\u2033"},
        {'*', U"\u204E\u2217"},
        {'/', U"\u2044\u2215"},
        {'~', U"\u02DC\u223C\u301C"},
        {'^', U"\u02C6"}, // Modifier circumflex
        {';', U"\u037E"}, // Greek question mark
        {'|', U"\u2223"}, // Divides
        {':', U"\u2236"}, // Ratio
    };
    for (const auto& [ascii, codes] : imitations)
        if (codes.find(code) != codes.npos)
            return ascii;
    return std::nullopt;
}

bool is_unicode_letter(char32_t code) {
    return is_combining(code) ||
           within(code, {
                            {0xAA},           {0xB5},
                            {0xBA},           {0xC0, 0xD6},
                            {0xD8, 0xF6},     {0xF8, 0x2AF}, // Latin
                            {0x1E00, 0x1EFF},                // Latin with more accents
                            {0x386},          {0x388, 0x3F5},
                            {0x1F00, 0x1FBC},                 // Greek
                            {0x400, 0x481},   {0x48A, 0x52F}, // Cyrillic
                            {0x531, 0x556},   {0x560, 0x588},
                            {0x10A0, 0x10FA}, // Armenian, Georgian
                            {0x5D0, 0x5F2},   {0x620, 0x65F},
                            {0x66E, 0x6D3},                   // Hebrew, Arabic
                            {0x900, 0x963},   {0x971, 0xDF3}, // Scripts of India
                            {0xE01, 0xE3A},   {0xE40, 0xE4E},
                            {0xE81, 0xECD}, // Thai, Lao
                            {0x1000, 0x103F}, {0x1200, 0x135A},
                            {0x1780, 0x17D3}, // Myanmar, Ethiopic, Khmer
                            {0x1100, 0x11FF}, {0x3131, 0x3163},
                            {0xAC00, 0xD7A3}, // Hangul
                            {0x3005, 0x3007}, {0x3041, 0x3096},
                            {0x309D, 0x309F}, // Hiragana
                            {0x30A1, 0x30FA}, {0x30FC, 0x30FF},
                            {0xFF66, 0xFF9F}, // Katakana
                            {0x3105, 0x312F}, {0x3400, 0x4DBF},
                            {0x4E00, 0x9FFF},                     // Bopomofo, Han
                            {0xF900, 0xFAD9}, {0x20000, 0x323AF}, // Rarer Han
                            {0x2080, 0x2089}, {0x2090, 0x209C},
                            {0x1D62, 0x1D6A}, // Subscripts
                            {0x210A, 0x2113}, {0x2126},
                            {0x212B},         {0x1D400, 0x1D7CB}, // Letters of mathematics
                        });
}

int display_width(char32_t code) {
    if (is_combining(code) || is_invisible_space(code))
        return 0;
    return within(code, {{0x1100, 0x115F},
                         {0x2E80, 0xA4CF},
                         {0xAC00, 0xD7A3},
                         {0xF900, 0xFAFF},
                         {0xFE30, 0xFE6F},
                         {0xFF00, 0xFF60},
                         {0xFFE0, 0xFFE6},
                         {0x1F300, 0x1FAFF},
                         {0x20000, 0x3FFFD}})
               ? 2
               : 1;
}

} // namespace clfilter
