#pragma once

#include "engine/pass_runner.hpp"
#include "image/rows.hpp"
#include "opencl/queue.hpp"

namespace clfilter {

Mapping allocate_pinned(const Context& context, Queue& queue, std::size_t size);

/// `count` rows in memory that is laid out as `plane` is.
Rows rows_at(std::uint8_t* data, const PlaneLayout& plane, int count);
/// Fills such rows, and their margins.
void read_rows(RowSource& source, std::uint8_t* data, const PlaneLayout& plane, int count);

/// Moves rows between a stream and a plane's ring.
///
/// Where the device shares the host's memory, the ring itself is mapped and nothing is copied.
/// Elsewhere rows pass through one pinned strip, which is several times faster than pageable memory
/// but slow to allocate, and so is kept.
class Transfer {
public:
    struct Outgoing {
        std::size_t offset = 0;
        std::span<const std::uint8_t> bytes;

        template <typename T>
        static Outgoing of(std::size_t offset, const std::vector<T>& numbers) {
            return {offset,
                    {reinterpret_cast<const std::uint8_t*>(numbers.data()),
                     numbers.size() * sizeof(T)}};
        }
    };
    using Incoming = Queue::Part;
    /// Parts that follow each other at multiples of this are downloaded in one call.
    static constexpr std::size_t part_alignment = 128;

    Transfer(const Context& context, Queue& queue) : context_(context), queue_(queue) {}

    /// Until `free_staging`, this is its pinned memory.
    void stage_in(Mapping bytes, std::size_t size);

    /// Fills the rows' margins too. It does not wait for the device to have them.
    void upload(RowSource& source, const Strip& to);
    void download(RowSink& sink, const Strip& from);
    /// The same for an array.
    void upload(std::span<const std::uint8_t> bytes, const Buffer& to);
    Bytes download(const Buffer& from, std::size_t offset, std::size_t size);
    /// The same without a copy. The bytes are good until the next call of any kind.
    std::span<const std::uint8_t> view(const Buffer& from, std::size_t offset, std::size_t size);
    /// The same for many parts of a buffer, through `window` bytes of pinned memory. An upload's
    /// parts are in order and fill the buffer from its start; what lies between them is
    /// overwritten. A part may lie in its place in the pinned memory already.
    void upload(std::span<const Outgoing> parts, const Buffer& to, std::size_t window);
    void download(const Buffer& from, std::span<const Incoming> parts, std::size_t window);

    /// Announces that a download from another buffer and then this upload come next, so that one
    /// wait serves both. Each wait wakes a CPU driver's threads.
    void expect_upload(const Strip& to);
    /// Forgets an expected upload.
    void cancel();

    [[nodiscard]] std::size_t kept_bytes() const { return pinned_.size; }
    void free_staging();

private:
    struct Stretch {
        Mapping bytes;
        int count = 0;
    };

    struct Pinned {
        Mapping bytes;
        std::size_t size = 0;
    };

    std::vector<Stretch> map(const Strip& strip, Queue::Access access, bool waits);
    std::span<std::uint8_t> staging(std::size_t size);

    const Context& context_;
    Queue& queue_;
    Pinned pinned_;
    Fence uploading_; ///< From the pinned strip.
    Bytes viewed_;    ///< If it is not in the pinned strip.
    std::vector<Stretch> expected_;
    std::vector<Stretch> downloaded_; ///< Kept until the expected upload, to be unmapped with it.
};

} // namespace clfilter
