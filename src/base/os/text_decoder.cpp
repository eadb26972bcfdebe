#include "base/os/text_decoder.hpp"

#include <iconv.h>

#include <cstdint>

namespace clfilter {

TextDecoder::TextDecoder(const std::string& encoding)
    : handle_(iconv_open("UTF-8", encoding.c_str())) {}

TextDecoder::~TextDecoder() {
    if (available())
        iconv_close(handle_);
}

bool TextDecoder::available() const {
    return reinterpret_cast<std::intptr_t>(handle_) != -1;
}

std::optional<std::string> TextDecoder::to_utf8(std::string_view bytes) {
    if (!available())
        return std::nullopt;
    std::string text(4 * bytes.size() + 8, '\0');
    char* from = const_cast<char*>(bytes.data()); // iconv only reads it.
    char* to = text.data();
    std::size_t from_left = bytes.size();
    std::size_t to_left = text.size();
    const bool valid =
        iconv(handle_, &from, &from_left, &to, &to_left) != static_cast<std::size_t>(-1);
    iconv(handle_, nullptr, nullptr, &to, &to_left);
    text.resize(text.size() - to_left);
    return valid ? std::optional(text) : std::nullopt;
}

} // namespace clfilter
