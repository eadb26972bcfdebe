#include "codec/png/text.hpp"

#include "base/sizes.hpp"
#include "base/utf8.hpp"
#include "codec/deflate/deflate.hpp"

#include <algorithm>
#include <charconv>

namespace clfilter {
namespace {

constexpr std::string_view comment_keyword = "Comment";
constexpr std::string_view hex_digits = "0123456789abcdef";

/// Takes `text` past its next `end`, and returns what stood before that.
std::string_view take_up_to(std::string_view& text, char end = '\0') {
    const std::string_view first = text.substr(0, text.find(end));
    text.remove_prefix(std::min(first.size() + 1, text.size()));
    return first;
}

} // namespace

PngText::PngText(const PngChunk& chunk) : stored(chunk.data) {
    keyword = take_up_to(stored);
    if (chunk.type == "zTXt" && !stored.empty()) {
        compressed = true;
        stored.remove_prefix(1);
    } else if (chunk.type == "iTXt" && stored.size() >= 2) {
        compressed = stored[0] != 0;
        stored.remove_prefix(2);
        take_up_to(stored); // The language.
        take_up_to(stored); // The keyword in that language.
    }
}

std::optional<std::string> raw_profile_bytes(std::string_view text) {
    take_up_to(text, '\n');
    take_up_to(text, '\n'); // The name.
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    const std::string_view length = take_up_to(text, '\n');
    std::size_t size = 0;
    if (std::from_chars(length.data(), length.data() + length.size(), size).ec != std::errc{})
        return std::nullopt;
    std::string bytes;
    std::size_t digits = 0;
    for (std::size_t at = 0, value = 0; at < text.size() && bytes.size() < size; ++at) {
        const char c = text[at];
        if (const std::size_t digit = hex_digits.find(c >= 'A' ? static_cast<char>(c | 0x20) : c);
            digit != std::string_view::npos) {
            value = value << 4 | digit;
            if (++digits % 2 == 0)
                bytes += static_cast<char>(value & 0xFF);
        }
    }
    if (bytes.size() < size)
        return std::nullopt;
    return bytes;
}

PngChunk raw_profile_chunk(std::string_view name, std::string_view bytes) {
    constexpr std::size_t bytes_a_line = 36;
    std::string data =
        fmt::format("{}{}{}\n{}\n{:8}", raw_profile_keyword, name, '\0', name, bytes.size());
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        if (i % bytes_a_line == 0)
            data += '\n';
        data += hex_digits[bytes[i] >> 4 & 15];
        data += hex_digits[bytes[i] & 15];
    }
    return {"tEXt", data + '\n'};
}

void comments_to_png_text(Metadata& metadata) {
    std::erase_if(metadata.comments, [&](std::string_view text) {
        text = text.substr(0, text.find_last_not_of('\0') + 1);
        if (text.find('\0') != std::string_view::npos)
            return false;
        // tEXt is Latin-1, and iTXt is UTF-8.
        const bool wide =
            is_utf8(text) && std::ranges::any_of(text, [](char c) { return (c & 0x80) != 0; });
        metadata.png_text.push_back(
            {wide ? "iTXt" : "tEXt",
             std::string(comment_keyword).append(wide ? 5 : 1, '\0').append(text)});
        return true;
    });
}

void png_text_to_comments(Metadata& metadata) {
    std::size_t room = 256 * kibibyte;
    std::erase_if(metadata.png_text, [&](const PngChunk& chunk) {
        const PngText text(chunk);
        if (text.keyword != comment_keyword && text.keyword != "comment")
            return false;
        const Inflated plain =
            text.compressed ? inflate_whole(text.stored, room) : Inflated{std::string(text.stored)};
        if (plain.status != Inflated::whole)
            return false;
        room -= text.compressed ? plain.bytes.size() : 0;
        std::string& comment = metadata.comments.emplace_back();
        if (is_utf8(plain.bytes))
            comment = plain.bytes;
        else
            for (const char c : plain.bytes)
                append_utf8(comment, static_cast<unsigned char>(c));
        return true;
    });
}

} // namespace clfilter
