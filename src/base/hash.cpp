#include "base/hash.hpp"

#include "base/os/descriptor.hpp"
#include "base/sizes.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace clfilter {
namespace {

std::string hexadecimal(XXH128_hash_t hash) {
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace

std::uint64_t hash64(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::string digest(std::string_view bytes) {
    return hexadecimal(XXH3_128bits(bytes.data(), bytes.size()));
}

std::optional<std::string> digest_of_file(int fd) {
    XXH3_state_t state{};
    XXH3_128bits_reset(&state);
    std::string block(64 * kibibyte, '\0');
    for (std::uint64_t at = 0;; at += block.size()) {
        const std::ptrdiff_t count = read_fully_at(fd, at, block.data(), block.size());
        if (count < 0)
            return std::nullopt;
        XXH3_128bits_update(&state, block.data(), count);
        if (count < std::ssize(block))
            return hexadecimal(XXH3_128bits_digest(&state));
    }
}

} // namespace clfilter
