#include "engine/guarded_buffer.hpp"

#include "base/random.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace clfilter {

GuardedBuffer::GuardedBuffer(const Context& context, Queue& queue, std::size_t size,
                             std::size_t band_size, std::uint64_t seed)
    : band_(round_up(band_size, context.info().buffer_alignment)),
      outer_(context, size + 2 * band_.size()), inner_(outer_.part(band_.size(), size)) {
    Random random(seed);
    random.fill(band_);
    std::vector<std::uint8_t> content(outer_.size());
    random.fill(std::span(content).subspan(band_.size(), size));
    std::copy(band_.begin(), band_.end(), content.begin());
    std::copy_backward(band_.begin(), band_.end(), content.end());
    queue.write(outer_, 0, content);
}

std::optional<std::string> GuardedBuffer::breach(Queue& queue) const {
    std::vector<std::uint8_t> found(band_.size());
    queue.read(outer_, 0, found);
    if (const auto first = std::mismatch(found.begin(), found.end(), band_.begin()).first;
        first != found.end())
        return fmt::format("up to {} before the start", counted(found.end() - first, "byte"));
    queue.read(outer_, band_.size() + inner_.size(), found);
    if (const auto last = std::mismatch(found.rbegin(), found.rend(), band_.rbegin()).first;
        last != found.rend())
        return fmt::format("up to {} past the end", counted(found.rend() - last, "byte"));
    return std::nullopt;
}

} // namespace clfilter
