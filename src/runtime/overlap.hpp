#pragma once

#include "base/bounded_queue.hpp"
#include "image/strips.hpp"

#include <exception>
#include <thread>

// These put a decoder or an encoder on a thread of its own, so that it works on one strip while
// the device works on another. What it throws is thrown again on the caller's thread.

namespace clfilter {

/// The most that a ReadAhead of `input` and a WriteBehind of `output` hold.
std::size_t overlap_bytes(const Extent& input, const Extent& output);

/// Strips on their way between two threads. Used ones come back to be filled again.
class StripChannel {
public:
    StripChannel(const Extent& extent, std::size_t bytes_in_flight);

    /// A strip to fill, for the rows from `first` on.
    Image blank(int first);

    BoundedQueue<Image>& full() { return full_; }
    void recycle(Image strip) { spare_.push(std::move(strip)); }

private:
    Extent extent_;
    int strip_rows_;
    BoundedQueue<Image> full_;
    BoundedQueue<Image> spare_;
};

/// Starts to read `source` at once.
class ReadAhead : public RowSource {
public:
    ReadAhead(RowSource& source, const Extent& extent);
    ~ReadAhead() override;

    void read(Rows rows) override;
    /// The time spent in `source`. Valid after the last row.
    [[nodiscard]] double busy_ms() const { return busy_ms_; }

private:
    StripChannel channel_;
    StripReader strips_;
    double busy_ms_ = 0;
    std::exception_ptr error_;
    std::jthread thread_;
};

class WriteBehind : public RowSink {
public:
    WriteBehind(RowSink& sink, const Extent& extent);
    ~WriteBehind() override;

    void write(ConstRows rows) override;
    /// Waits until `sink` has taken every row.
    void finish();
    /// The time spent in `sink`. Valid after `finish`.
    [[nodiscard]] double busy_ms() const { return busy_ms_; }

private:
    StripChannel channel_;
    Image strip_;
    int filled_ = 0;
    int rows_done_ = 0;
    double busy_ms_ = 0;
    std::exception_ptr error_;
    std::jthread thread_;
};

} // namespace clfilter
