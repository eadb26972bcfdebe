#include "engine/transfer.hpp"

#include "base/sizes.hpp"
#include "graph/border.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// What kernels/engine/margins.cl does for other planes. Here the rows are in the host's cache
/// anyway, and the launch that this saves would be a sixth of a 3x3 filter's time on a GPU.
void fill_margins(const PlaneLayout& plane, Rows rows) {
    const int width = plane.extent.width;
    const int size = plane.extent.format.pixel_bytes();
    for (int k = 0; k < 2 * plane.margin; ++k) {
        const int x = k < plane.margin ? k - plane.margin : width + k - plane.margin;
        const int from = coordinate_inside(x, width, plane.border);
        for (int y = 0; y < rows.count; ++y) {
            std::uint8_t* row = rows[y].data();
            if (plane.border == Border::zero)
                std::memset(row + x * size, 0, size);
            else
                std::memcpy(row + x * size, row + from * size, size);
        }
    }
}

/// Calls `move(offset, size, count)` for each stretch of rows that is contiguous in the ring.
template <typename Move>
void for_each_stretch(const Strip& strip, Move move) {
    const PlaneLayout& plane = strip.layout;
    for (int y = strip.rows.begin; y < strip.rows.end;) {
        const int place = y % plane.capacity;
        const int count =
            std::min({strip.rows.end - y, plane.capacity - place, plane.stretch_rows()});
        move(plane.place_offset(place), plane.place_offset(count), count);
        y += count;
    }
}

} // namespace

Mapping allocate_pinned(const Context& context, Queue& queue, std::size_t size) {
    return queue.map(Buffer(context, size, Buffer::Place::pinned_host), 0, size,
                     Queue::Access::both);
}

Rows rows_at(std::uint8_t* data, const PlaneLayout& plane, int count) {
    return {data + plane.left, plane.pitch, plane.extent.row_bytes(), count};
}

void read_rows(RowSource& source, std::uint8_t* data, const PlaneLayout& plane, int count) {
    const Rows rows = rows_at(data, plane, count);
    source.read(rows);
    fill_margins(plane, rows);
}

std::vector<Transfer::Stretch> Transfer::map(const Strip& strip, Queue::Access access, bool waits) {
    std::vector<Stretch> stretches;
    int left = strip.rows.size();
    for_each_stretch(strip, [&](std::size_t offset, std::size_t size, int count) {
        left -= count;
        stretches.push_back(
            {queue_.map(strip.buffer, offset, size, access, waits && left == 0), count});
    });
    return stretches;
}

void Transfer::expect_upload(const Strip& to) {
    if (context_.info().shares_host_memory)
        expected_ = map(to, Queue::Access::overwrite, false);
}

void Transfer::cancel() {
    expected_.clear();
    downloaded_.clear();
    viewed_ = Bytes();
}

void Transfer::upload(RowSource& source, const Strip& to) {
    if (context_.info().shares_host_memory) {
        if (expected_.empty())
            expected_ = map(to, Queue::Access::overwrite, true);
        for (const auto& [bytes, count] : expected_)
            read_rows(source, bytes.get(), to.layout, count);
        cancel();
        return;
    }
    for_each_stretch(to, [&](std::size_t offset, std::size_t size, int count) {
        uploading_.wait();
        const auto bytes = staging(size);
        read_rows(source, bytes.data(), to.layout, count);
        uploading_ = queue_.start_write(to.buffer, offset, bytes);
    });
}

void Transfer::download(RowSink& sink, const Strip& from) {
    if (context_.info().shares_host_memory) {
        auto stretches = map(from, Queue::Access::read, true);
        for (const auto& [bytes, count] : stretches)
            sink.write(rows_at(bytes.get(), from.layout, count));
        if (!expected_.empty())
            downloaded_ = std::move(stretches);
        return;
    }
    // The queue is in order, so an upload from the same bytes ends before the read begins.
    for_each_stretch(from, [&](std::size_t offset, std::size_t size, int count) {
        const auto bytes = staging(size);
        queue_.read(from.buffer, offset, bytes);
        sink.write(rows_at(bytes.data(), from.layout, count));
    });
}

void Transfer::upload(std::span<const std::uint8_t> bytes, const Buffer& to) {
    if (context_.info().shares_host_memory)
        queue_.write(to, 0, bytes);
    else
        upload(std::array{Outgoing{0, bytes}}, to, mebibyte);
}

Bytes Transfer::download(const Buffer& from, std::size_t offset, std::size_t size) {
    Bytes bytes(size);
    if (context_.info().shares_host_memory)
        queue_.read(from, offset, bytes);
    else
        download(from, std::array{Incoming{offset, bytes}}, mebibyte);
    return bytes;
}

std::span<const std::uint8_t> Transfer::view(const Buffer& from, std::size_t offset,
                                             std::size_t size) {
    const bool is_pinned = !context_.info().shares_host_memory && size <= mebibyte;
    viewed_.resize(is_pinned ? 0 : size);
    const std::span<std::uint8_t> bytes = is_pinned ? staging(size) : viewed_;
    queue_.read(from, offset, bytes);
    return bytes;
}

void Transfer::upload(std::span<const Outgoing> parts, const Buffer& to, std::size_t window) {
    const std::size_t size = parts.back().offset + parts.back().bytes.size();
    for (std::size_t start = 0; start < size; start += window) {
        uploading_.wait();
        const auto stretch = staging(window).first(std::min(size - start, window));
        for (const auto& [offset, bytes] : parts) {
            const std::size_t begin = std::max(offset, start);
            const std::size_t end = std::min(offset + bytes.size(), start + stretch.size());
            if (begin < end && &stretch[begin - start] != &bytes[begin - offset])
                std::memcpy(&stretch[begin - start], &bytes[begin - offset], end - begin);
        }
        uploading_ = queue_.start_write(to, start, stretch);
    }
}

void Transfer::download(const Buffer& from, std::span<const Incoming> parts, std::size_t window) {
    struct Copy {
        std::span<const std::uint8_t> from;
        std::uint8_t* to;
    };
    std::vector<Incoming> reads;
    std::vector<Copy> copies;
    std::span<std::uint8_t> room = staging(window);
    const auto finish_reads = [&] {
        queue_.read(from, reads);
        for (const Copy& copy : copies)
            std::memcpy(copy.to, copy.from.data(), copy.from.size());
        reads.clear();
        copies.clear();
        room = staging(window);
    };
    for (const auto& [offset, bytes] : parts) {
        for (std::size_t done = 0; done < bytes.size();) {
            const auto place = room.first(std::min(bytes.size() - done, room.size()));
            const std::size_t after =
                reads.empty() ? 0 : round_up(reads.back().bytes.size(), part_alignment);
            if (after > 0 && reads.back().offset + after == offset + done)
                reads.back().bytes = {reads.back().bytes.data(), after + place.size()};
            else
                reads.push_back({offset + done, place});
            copies.push_back({place, &bytes[done]});
            done += place.size();
            room = room.subspan(std::min(round_up(place.size(), part_alignment), room.size()));
            if (room.empty())
                finish_reads();
        }
    }
    if (!reads.empty())
        finish_reads();
}

void Transfer::stage_in(Mapping bytes, std::size_t size) {
    uploading_.wait();
    pinned_ = {std::move(bytes), size};
}

void Transfer::free_staging() {
    stage_in(nullptr, 0);
}

std::span<std::uint8_t> Transfer::staging(std::size_t size) {
    if (pinned_.size < size) {
        free_staging();
        const std::size_t whole = round_up(size, mebibyte);
        stage_in(allocate_pinned(context_, queue_, whole), whole);
    }
    return {pinned_.bytes.get(), size};
}

} // namespace clfilter
