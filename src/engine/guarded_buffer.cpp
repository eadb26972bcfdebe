#include "engine/guarded_buffer.hpp"

#include "base/random.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cstring>

namespace clfilter {

std::string Breach::describe() const {
    return fmt::format("up to {} {}", counted(bytes, "byte"),
                       side_names.at(static_cast<int>(side)));
}

GuardedBuffer::GuardedBuffer(const Context& context, Queue& queue, std::size_t size,
                             std::size_t band_size, std::uint64_t seed) {
    Random random(seed);
    for (auto& band : bands_) {
        band.resize(round_up(band_size, context.info().buffer_alignment));
        random.fill(band);
    }
    surround(context, queue, size, Buffer::Place::device);
    std::vector<std::uint8_t> content(size);
    random.fill(content);
    queue.write(inner_, 0, content);
}

GuardedBuffer::GuardedBuffer(const Context& context, Queue& queue, std::size_t size, Bands bands)
    : bands_(std::move(bands)) {
    surround(context, queue, size, Buffer::Place::fenced);
}

void GuardedBuffer::surround(const Context& context, Queue& queue, std::size_t size,
                             Buffer::Place place) {
    const std::size_t band = bands_[0].size();
    inner_ = outer_ = Buffer(context, size + 2 * band, place);
    if (band == 0)
        return;
    inner_ = outer_.part(band, size);
    queue.write(outer_, 0, bands_[0]);
    queue.write(outer_, band + size, bands_[1]);
}

bool GuardedBuffer::try_resize(Queue& queue, std::size_t size) {
    if (size + 2 * band_size() > outer_.size())
        return false;
    if (size != inner_.size()) {
        inner_ = outer_.part(band_size(), size);
        queue.write(outer_, band_size() + size, bands_[1]);
    }
    return true;
}

std::optional<Breach> GuardedBuffer::breach(Transfer& transfer) const {
    if (band_size() == 0)
        return std::nullopt;
    std::span<const std::uint8_t> found = transfer.view(outer_, 0, band_size());
    if (std::memcmp(found.data(), bands_[0].data(), found.size()) != 0) {
        const auto first = std::mismatch(found.begin(), found.end(), bands_[0].begin()).first;
        return Breach{Side::before, static_cast<std::size_t>(found.end() - first)};
    }
    found = transfer.view(outer_, band_size() + inner_.size(), band_size());
    if (std::memcmp(found.data(), bands_[1].data(), found.size()) != 0) {
        // Most breaches are short, and memcmp is far quicker than a search from the end.
        std::size_t end = found.size();
        for (const std::size_t step : {4096, 1})
            while (end > step && std::memcmp(&found[end - step], &bands_[1][end - step], step) == 0)
                end -= step;
        return Breach{Side::after, end};
    }
    return std::nullopt;
}

} // namespace clfilter
