#include "engine/transfer.hpp"

#include "base/sizes.hpp"

#include <algorithm>

namespace clfilter {
namespace {

constexpr std::size_t largest_stretch = 8 * mebibyte;

Rows rows_at(std::uint8_t* data, const PlaneLayout& plane, int count) {
    return {data + plane.left, plane.pitch, plane.extent.row_bytes(), count};
}

} // namespace

template <typename Move>
void Transfer::for_each_stretch(const PlaneLayout& plane, RowRange rows, Move move) {
    const auto most = static_cast<int>(divide_up(largest_stretch, plane.pitch));
    for (int y = rows.begin; y < rows.end;) {
        const int place = y % plane.capacity;
        const int count = std::min({rows.end - y, plane.capacity - place, most});
        move(plane.place_offset(place), plane.place_offset(count), count);
        y += count;
    }
}

void Transfer::upload(RowSource& source, const Buffer& buffer, const PlaneLayout& plane, RowRange rows) {
    for_each_stretch(plane, rows, [&](std::size_t offset, std::size_t size, int count) {
        if (context_.info().shares_host_memory) {
            const Mapping ring = queue_.map(buffer, offset, size, Queue::Access::overwrite);
            source.read(rows_at(ring.get(), plane, count));
        } else {
            const auto strip = staging(size);
            source.read(rows_at(strip.data(), plane, count));
            queue_.write(buffer, offset, strip);
        }
    });
}

void Transfer::download(RowSink& sink, const Buffer& buffer, const PlaneLayout& plane, RowRange rows) {
    for_each_stretch(plane, rows, [&](std::size_t offset, std::size_t size, int count) {
        if (context_.info().shares_host_memory) {
            const Mapping ring = queue_.map(buffer, offset, size, Queue::Access::read);
            sink.write(rows_at(ring.get(), plane, count));
        } else {
            const auto strip = staging(size);
            queue_.read(buffer, offset, strip);
            sink.write(rows_at(strip.data(), plane, count));
        }
    });
}

std::span<std::uint8_t> Transfer::staging(std::size_t size) {
    if (pinned_.size() < size) {
        pinned_bytes_.reset();
        pinned_ = Buffer(context_, round_up(size, mebibyte), Buffer::Place::pinned_host);
        pinned_bytes_ = queue_.map(pinned_, 0, pinned_.size(), Queue::Access::both);
    }
    return {pinned_bytes_.get(), size};
}

} // namespace clfilter
