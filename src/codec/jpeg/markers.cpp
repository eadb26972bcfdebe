#include "codec/jpeg/markers.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// What else may follow 0xFF is a stuffed zero, a restart, padding or damage.
bool is_marker(int code) {
    return code >= 0xC0 && code != 0xFF && (code < 0xD0 || code > 0xD7);
}

} // namespace

std::string jpeg_segment(int code, std::string_view prefix, std::string_view data) {
    return number_bytes(0xFF00 | code, 2, Endian::big)
        .append(number_bytes(2 + prefix.size() + data.size(), 2, Endian::big))
        .append(prefix)
        .append(data);
}

std::uint64_t restart_padding(InputFile& file) {
    std::uint64_t padding = 0;
    std::uint64_t restarts = 0;
    std::uint64_t zeros = 0; // Before the last 0xFF, or since it.
    int previous = 0;
    for (Cursor cursor(file); cursor.peek() >= 0;) {
        const int next = cursor.byte();
        if (previous == 0xFF && next >= 0xD0 && next <= 0xD7) {
            padding += zeros;
            ++restarts;
        }
        if (next != 0xFF)
            zeros = next == 0 && previous != 0xFF ? zeros + 1 : 0;
        previous = next;
    }
    return 2 * padding >= restarts ? padding : 0;
}

std::string_view MarkerWalk::bytes(std::uint64_t offset, std::size_t size) {
    if (offset < buffer_offset_ || offset + size > buffer_offset_ + buffer_.size()) {
        buffer_offset_ = offset;
        buffer_ = file_.ready_bytes_at(offset, size, 64 * kibibyte);
    }
    return std::string_view(buffer_).substr(offset - buffer_offset_);
}

int MarkerWalk::next() {
    size_ = 0;
    for (std::string_view ahead; (ahead = bytes(offset_, 2)).size() >= 2;) {
        const std::size_t at = std::min(ahead.find('\xFF'), ahead.size() - 1);
        if (at == ahead.size() - 1) {
            offset_ += at;
            continue;
        }
        const int code = bytes_of(ahead)[at + 1];
        offset_ += at + 1;
        if (!is_marker(code))
            continue;
        start_ = offset_++ - 1;
        if (code != marker::start_of_image && code != marker::end_of_image) {
            size_ = std::max(big_endian(bytes(offset_, 2), 0, 2), 2U) - 2;
            offset_ += 2 + size_;
        }
        return code;
    }
    return 0;
}

} // namespace clfilter
