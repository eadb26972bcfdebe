#pragma once

#include "engine/transfer.hpp"

#include <optional>

namespace clfilter {

enum class Side { before, after };
inline constexpr std::array side_names{"before the start", "past the end"};

/// How far outside a buffer something was written.
struct Breach {
    Side side = Side::before;
    std::size_t bytes = 0;

    /// Such as "up to 4 bytes past the end".
    [[nodiscard]] std::string describe() const;
};

/// The content of the band on each side. Their size is a multiple of the buffer alignment.
using Bands = std::array<std::vector<std::uint8_t>, 2>;

/// A buffer between two bands of known content. A kernel that writes outside it changes a band.
class GuardedBuffer {
public:
    /// The buffer and the bands are noise, so that reading what nothing wrote gives a wrong result.
    GuardedBuffer(const Context& context, Queue& queue, std::size_t size, std::size_t band_size,
                  std::uint64_t seed);
    /// The buffer's content is undefined. On a CPU, an access beyond the bands is sure to crash.
    GuardedBuffer(const Context& context, Queue& queue, std::size_t size, Bands bands);

    [[nodiscard]] const Buffer& buffer() const { return inner_; }
    /// Nothing if both bands are intact.
    [[nodiscard]] std::optional<Breach> breach(Transfer& transfer) const;
    [[nodiscard]] std::size_t band_size() const { return bands_[0].size(); }
    /// With both bands.
    [[nodiscard]] std::size_t taken_bytes() const { return outer_.size(); }
    /// Gives the buffer another size, and undefined content. False if its memory is too small.
    [[nodiscard]] bool try_resize(Queue& queue, std::size_t size);

private:
    void surround(const Context& context, Queue& queue, std::size_t size, Buffer::Place place);

    Bands bands_;
    Buffer outer_;
    Buffer inner_;
};

} // namespace clfilter
