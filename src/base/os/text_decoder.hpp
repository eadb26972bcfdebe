#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clfilter {

/// An iconv conversion from some encoding to UTF-8.
class TextDecoder {
public:
    explicit TextDecoder(const std::string& encoding);
    TextDecoder(const TextDecoder&) = delete;
    TextDecoder& operator=(const TextDecoder&) = delete;
    ~TextDecoder();

    [[nodiscard]] bool available() const;
    /// Nothing if `bytes` is not valid in the encoding, or if the encoding is not available.
    std::optional<std::string> to_utf8(std::string_view bytes);

private:
    void* handle_;
};

} // namespace clfilter
