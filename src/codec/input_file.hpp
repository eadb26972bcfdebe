#pragma once

#include "base/spool.hpp"
#include "codec/held.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace clfilter {

/// The bytes of an image file, or of standard input for "-". They can be read in any order: a pipe
/// is copied to a Spool as far as it is needed. Failures are Errors that name the file.
class InputFile {
public:
    /// Up to `most_held` bytes of a pipe stay in memory. With `held`, the path is only a name.
    explicit InputFile(const std::string& path, std::size_t most_held = 0,
                       std::shared_ptr<const HeldFile> held = nullptr);
    /// The `size` bytes at `offset` of `whole`, which must outlive this, as a file of their own.
    InputFile(InputFile& whole, std::uint64_t offset, std::uint64_t size);

    /// One that only lends its name to messages.
    static InputFile empty(const std::string& name) {
        InputFile file;
        file.name_ = name;
        return file;
    }

    /// What messages call it.
    [[nodiscard]] const std::string& name() const { return name_; }
    /// Empty unless it is a file of its own that can be opened again.
    [[nodiscard]] const std::string& path() const { return path_; }
    /// Null unless it is an array in memory. Its only bytes are then the signature of an `.npy`.
    [[nodiscard]] const ArrayView* array() const {
        return held_ && held_->array ? &*held_->array : nullptr;
    }
    /// The first bytes, by which a format is recognized.
    std::string_view head();
    /// What it may come to hold of a pipe.
    [[nodiscard]] std::size_t memory() const { return pipe_ ? spool_.most_held() : spool_.held(); }
    std::uint64_t size();

    /// Returns fewer than `size` bytes only at the end of the file.
    std::size_t read_at(std::uint64_t offset, void* data, std::size_t size);
    /// The same. Memory is taken only for bytes that the file has.
    std::string bytes_at(std::uint64_t offset, std::uint64_t size);

    /// The same, but it waits for no more than `least` bytes of a pipe.
    std::string ready_bytes_at(std::uint64_t offset, std::uint64_t least, std::uint64_t most);

    /// The offset of the first `bytes` that lie between `from` and `to`. A pipe is read no further.
    std::optional<std::uint64_t> find(std::string_view bytes, std::uint64_t from,
                                      std::uint64_t to = UINT64_MAX);
    /// False if it is known, without waiting, to end at or before `offset`.
    [[nodiscard]] bool may_go_past(std::uint64_t offset) const { return pipe_ || size_ > offset; }

    /// Cuts off the first `size` bytes, as a file of their own. This one then begins behind them.
    InputFile take_front(std::uint64_t size);
    /// `notice` is called five times a second while a pipe is silent, and may throw.
    void while_waiting(std::function<void()> notice) { while_waiting_ = std::move(notice); }

    [[noreturn]] void fail(std::string_view cause, std::string_view hint = {}) const;
    [[noreturn]] void fail_truncated() const;

private:
    InputFile() = default;
    void read_from_pipe();
    void add_to_spool(std::string_view bytes);
    /// How many of the `size` bytes at `offset` exist.
    std::uint64_t available(std::uint64_t offset, std::uint64_t size);

    std::string name_;
    std::string path_;
    std::shared_ptr<const HeldFile> held_;
    Descriptor file_; ///< Unless the bytes are held, or in `spool_`.
    Descriptor pipe_; ///< Open while there may be more to copy to `spool_`.
    Spool spool_;
    std::string block_; ///< On its way there.
    std::function<void()> while_waiting_;
    std::uint64_t size_ = 0;
    InputFile* whole_ = nullptr; ///< The file that this is a part of.
    std::uint64_t start_ = 0;    ///< In `whole_` or `file_`.
    std::optional<std::string> head_;
};

/// Reads a file in order, in pieces of any size. To read past its end is a truncation Error.
class Cursor {
public:
    explicit Cursor(InputFile& file, std::uint64_t offset = 0) : file_(&file), offset_(offset) {}

    [[nodiscard]] std::uint64_t offset() const { return offset_; }
    void skip(std::uint64_t size) { offset_ += size; }

    /// The next byte, which stays unread, or -1 at the end.
    int peek();
    int byte();
    void read(void* data, std::size_t size);
    std::string bytes(std::size_t size);

private:
    InputFile* file_;
    std::uint64_t offset_;
    std::uint64_t buffer_offset_ = 0;
    std::string buffer_;
};

} // namespace clfilter
