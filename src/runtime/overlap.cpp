#include "runtime/overlap.hpp"

#include "base/sizes.hpp"
#include "base/stopwatch.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace clfilter {
namespace {

constexpr std::size_t strip_bytes = 512 * kibibyte;
/// About what a JPEG decoder makes while OpenCL starts on a CPU.
constexpr std::size_t read_ahead_bytes = 16 * mebibyte;
constexpr std::size_t write_behind_bytes = 4 * mebibyte;

} // namespace

std::size_t overlap_bytes(const Extent& input, const Extent& output) {
    // Beside those in the queue, each of the two threads has a strip, and one may be spare.
    const auto held = [](const Extent& extent, std::size_t in_flight) {
        return std::min(in_flight + 4 * (strip_bytes + extent.row_bytes()),
                        extent.row_bytes() * extent.height);
    };
    return held(input, read_ahead_bytes) + held(output, write_behind_bytes);
}

StripChannel::StripChannel(const Extent& extent, std::size_t bytes_in_flight)
    : extent_(extent), strip_rows_(static_cast<int>(divide_up(strip_bytes, extent.row_bytes()))),
      full_(divide_up(bytes_in_flight, strip_rows_ * extent.row_bytes())),
      spare_(std::numeric_limits<std::size_t>::max()) {}

Image StripChannel::blank(int first) {
    const Extent wanted{extent_.width, std::min(strip_rows_, extent_.height - first),
                        extent_.format};
    auto used = spare_.try_pop();
    return used && used->extent() == wanted ? std::move(*used) : Image(wanted);
}

ReadAhead::ReadAhead(RowSource& source, const Extent& extent)
    : channel_(extent, read_ahead_bytes), thread_([this, &source, height = extent.height] {
          try {
              for (int y = 0; y < height;) {
                  Image strip = channel_.blank(y);
                  y += strip.height();
                  const Stopwatch watch;
                  source.read(strip.rows());
                  busy_ms_ += watch.ms();
                  if (!channel_.full().push(std::move(strip)))
                      return;
              }
          } catch (...) {
              error_ = std::current_exception();
              channel_.full().close();
          }
      }) {}

ReadAhead::~ReadAhead() {
    channel_.full().close();
}

void ReadAhead::read(Rows rows) {
    strips_.read(rows, [this](Image used) {
        auto next = channel_.full().pop();
        if (!next)
            std::rethrow_exception(error_);
        channel_.recycle(std::move(used));
        return std::move(*next);
    });
}

WriteBehind::WriteBehind(RowSink& sink, const Extent& extent)
    : channel_(extent, write_behind_bytes), thread_([this, &sink] {
          try {
              while (auto strip = channel_.full().pop()) {
                  const Stopwatch watch;
                  sink.write(strip->rows());
                  busy_ms_ += watch.ms();
                  channel_.recycle(std::move(*strip));
              }
          } catch (...) {
              error_ = std::current_exception();
              channel_.full().close();
          }
      }) {}

WriteBehind::~WriteBehind() {
    channel_.full().close();
}

void WriteBehind::write(ConstRows rows) {
    for (int y = 0; y < rows.count;) {
        if (filled_ == 0)
            strip_ = channel_.blank(rows_done_);
        const int count = std::min(rows.count - y, strip_.height() - filled_);
        copy_rows(rows.slice(y, count), strip_.rows().slice(filled_, count));
        y += count;
        rows_done_ += count;
        filled_ = (filled_ + count) % strip_.height();
        if (filled_ == 0 && !channel_.full().push(std::exchange(strip_, {})))
            std::rethrow_exception(error_);
    }
}

void WriteBehind::finish() {
    channel_.full().close();
    thread_.join();
    if (error_)
        std::rethrow_exception(error_);
}

} // namespace clfilter
