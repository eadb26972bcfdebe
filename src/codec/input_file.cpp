#include "codec/input_file.hpp"

#include "base/os/file_status.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/npy/npy.hpp"

#include <limits>

namespace clfilter {
namespace {

std::string_view held_bytes(const HeldFile& held) {
    return held.array ? npy_signature : held.bytes;
}

} // namespace

InputFile::InputFile(const std::string& path, std::size_t most_held,
                     std::shared_ptr<const HeldFile> held)
    : name_(path == standard_stream ? "standard input" : printable(path)), held_(std::move(held)),
      file_(held_ ? Descriptor() : open_without_waiting(path)), spool_(most_held) {
    if (held_) {
        size_ = held_bytes(*held_).size();
        path_ = path;
        return;
    }
    const auto status = file_ ? status_of(file_.get()) : std::nullopt;
    if (!status)
        fail(system_cause());
    if (status->is_regular && is_at_start(file_.get())) {
        size_ = status->size;
        path_ = path == standard_stream ? "" : path;
    } else {
        pipe_ = std::move(file_);
        widen_pipe(pipe_.get());
    }
}

InputFile::InputFile(InputFile& whole, std::uint64_t offset, std::uint64_t size)
    : name_(whole.name_), size_(whole.available(offset, size)), whole_(&whole), start_(offset) {}

std::string_view InputFile::head() {
    if (!head_)
        head_ = bytes_at(0, 4 * kibibyte);
    return *head_;
}

void InputFile::add_to_spool(std::string_view bytes) {
    if (!spool_.append(bytes))
        fail("no temporary copy can be made: " + system_cause());
    size_ = spool_.size();
}

void InputFile::read_from_pipe() {
    constexpr int patience_ms = 200;
    while (!await_ready(pipe_.get(), Ready::to_read, patience_ms))
        if (while_waiting_)
            while_waiting_();
    block_.resize(256 * kibibyte);
    const std::ptrdiff_t count = read_some(pipe_.get(), block_.data(), block_.size());
    if (count > 0)
        add_to_spool({block_.data(), static_cast<std::size_t>(count)});
    else if (count == 0)
        pipe_ = {};
    else if (errno != EINTR && errno != EAGAIN)
        fail(system_cause());
}

std::uint64_t InputFile::available(std::uint64_t offset, std::uint64_t size) {
    while (pipe_ && (offset > size_ || size > size_ - offset))
        read_from_pipe();
    return offset < size_ ? std::min(size, size_ - offset) : 0;
}

InputFile InputFile::take_front(std::uint64_t size) {
    InputFile front;
    front.name_ = name_;
    front.size_ = size = available(0, size);
    head_.reset();
    if (file_) {
        front.file_ = duplicate(file_.get());
        if (!front.file_)
            fail(system_cause());
        front.start_ = std::exchange(start_, start_ + size);
        size_ -= size;
    } else {
        const std::string rest = bytes_at(size, size_ - size);
        front.spool_ = std::exchange(spool_, Spool(spool_.most_held()));
        add_to_spool(rest);
    }
    return front;
}

std::uint64_t InputFile::size() {
    return available(0, std::numeric_limits<std::uint64_t>::max());
}

std::size_t InputFile::read_at(std::uint64_t offset, void* data, std::size_t size) {
    if (whole_)
        return whole_->read_at(start_ + offset, data, available(offset, size));
    size = available(offset, size);
    if (held_)
        return size == 0 ? 0 : held_bytes(*held_).copy(static_cast<char*>(data), size, offset);
    const std::ptrdiff_t count = file_ ? read_fully_at(file_.get(), start_ + offset, data, size)
                                       : spool_.read_at(offset, data, size);
    if (count < 0)
        fail(system_cause());
    return static_cast<std::size_t>(count);
}

std::string InputFile::bytes_at(std::uint64_t offset, std::uint64_t size) {
    std::string bytes(available(offset, size), '\0');
    bytes.resize(read_at(offset, bytes.data(), bytes.size()));
    return bytes;
}

std::string InputFile::ready_bytes_at(std::uint64_t offset, std::uint64_t least,
                                      std::uint64_t most) {
    return available(offset, least) == 0 ? "" : bytes_at(offset, std::min(most, size_ - offset));
}

std::optional<std::uint64_t> InputFile::find(std::string_view bytes, std::uint64_t from,
                                             std::uint64_t to) {
    while (from < to && to - from >= bytes.size()) {
        const std::string block =
            ready_bytes_at(from, bytes.size(), std::min<std::uint64_t>(to - from, 64 * kibibyte));
        if (block.size() < bytes.size())
            break;
        if (const std::size_t at = block.find(bytes); at != std::string::npos)
            return from + at;
        from += block.size() - bytes.size() + 1;
    }
    return std::nullopt;
}

void InputFile::fail(std::string_view cause, std::string_view hint) const {
    throw Error(Fault::file, About{name_}, "cannot read: {}", printable(cause))
        .with_hint("{}", hint);
}

void InputFile::fail_truncated() const {
    fail("the file is truncated: it ends before its image does");
}

int Cursor::peek() {
    if (offset_ - buffer_offset_ >= buffer_.size()) {
        buffer_offset_ = offset_;
        buffer_ = file_->ready_bytes_at(offset_, 1, 8 * kibibyte);
    }
    return buffer_.empty() ? -1 : static_cast<std::uint8_t>(buffer_[offset_ - buffer_offset_]);
}

int Cursor::byte() {
    const int next = peek();
    if (next < 0)
        file_->fail_truncated();
    ++offset_;
    return next;
}

void Cursor::read(void* data, std::size_t size) {
    if (offset_ - buffer_offset_ + size <= buffer_.size())
        buffer_.copy(static_cast<char*>(data), size, offset_ - buffer_offset_);
    else if (file_->read_at(offset_, data, size) < size)
        file_->fail_truncated();
    offset_ += size;
}

std::string Cursor::bytes(std::size_t size) {
    std::string result(size, '\0');
    read(result.data(), size);
    return result;
}

} // namespace clfilter
