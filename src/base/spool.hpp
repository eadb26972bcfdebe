#pragma once

#include "base/os/descriptor.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clfilter {

/// Bytes that wait between a pipe and code that needs them in any order. They are held in memory
/// until they outgrow it, and then in a file without a name. Failures set `errno`.
class Spool {
public:
    explicit Spool(std::size_t most_held = 0) : most_held_(most_held) {}

    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] std::size_t most_held() const { return most_held_; }
    [[nodiscard]] std::size_t held() const { return file_ ? 0 : size_; }

    /// A gap before `offset` becomes zeros.
    [[nodiscard]] bool write_at(std::uint64_t offset, std::string_view bytes);
    [[nodiscard]] bool append(std::string_view bytes) { return write_at(size_, bytes); }
    /// As `read_fully_at`.
    std::ptrdiff_t read_at(std::uint64_t offset, void* data, std::size_t size) const;
    /// The bytes from `offset` on, as far as they lie together in memory; there may be none.
    [[nodiscard]] std::string_view held_at(std::uint64_t offset) const;
    /// Writes all of the bytes to `fd`.
    [[nodiscard]] bool copy_to(int fd) const;

private:
    [[nodiscard]] bool move_to_file();

    std::size_t most_held_;
    std::uint64_t size_ = 0;
    std::vector<std::string> chunks_; ///< All but the last are full.
    Descriptor file_;
};

} // namespace clfilter
