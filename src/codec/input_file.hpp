#pragma once

#include "base/descriptor.hpp"

#include <string>
#include <string_view>

namespace clfilter {

/// The bytes of an image file, read once from the start. Failures are Errors that name the file.
class InputFile {
public:
    explicit InputFile(std::string path);

    [[nodiscard]] const std::string& path() const { return path_; }
    /// The first bytes, by which a format is recognized. `read` still begins with them.
    [[nodiscard]] std::string_view head() const { return head_; }

    /// Returns fewer than `size` bytes only at the end of the file.
    std::size_t read(void* data, std::size_t size);

    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void fail_truncated() const;

private:
    std::size_t read_past_head(void* data, std::size_t size);

    std::string path_;
    Descriptor file_;
    std::string head_;
    std::size_t head_used_ = 0;
};

} // namespace clfilter
