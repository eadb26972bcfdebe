#pragma once

#include "base/os/descriptor.hpp"
#include "base/os/signals.hpp"
#include "base/spool.hpp"

#include <optional>
#include <string>
#include <vector>

namespace clfilter {

/// What a new file could not take over from an old one.
struct NotKept {
    bool owner = false;
    /// The new file's group then has no more rights than everyone had.
    bool group = false;
    std::vector<std::string> attributes; ///< Their names; an ACL is one of them.
};

/// An output file whose name holds either its old content or the complete new one.
///
/// Bytes go to a file beside the target, which takes its place on `commit` and vanishes otherwise.
/// A replaced file's mode, owner, ACL and extended attributes carry over, and a symbolic link is
/// written through. A device, a pipe or an open descriptor cannot be replaced: it gets the bytes on
/// `commit`, and none otherwise. Failures are Errors that name the path.
class AtomicFile {
public:
    enum class Staging {
        unnamed, ///< No name until it is complete, where the file system can; otherwise `named`.
        named,   ///< A hidden name, which the next writer of the same target clears after a crash.
        none,    ///< There is no file, and nothing to write or to commit. The path serves for
                 ///< messages.
    };

    /// Up to `most_held` bytes for a device or a pipe wait in memory. `stream` is `path` if that is
    /// one, and has been opened already.
    explicit AtomicFile(std::string path, Staging staging = Staging::unnamed,
                        std::size_t most_held = 0, const Descriptor* stream = nullptr);

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// Whether `commit` copies to a device or a pipe, which may take any time.
    [[nodiscard]] bool is_stream() const { return static_cast<bool>(stream_); }
    /// What could not be carried over from the file that this one replaces.
    [[nodiscard]] const NotKept& not_kept() const { return not_kept_; }

    /// Appends.
    void write(std::string_view bytes) { write_at(size_, bytes); }
    void write(const void* data, std::size_t size) {
        write({static_cast<const char*>(data), size});
    }
    void write_at(std::uint64_t offset, std::string_view bytes);
    /// Reads back what was written, and returns the count.
    std::size_t read_at(std::uint64_t offset, void* data, std::size_t size) const;

    /// Of all that was written.
    [[nodiscard]] std::string digest() const;

    /// Waits until the bytes are on the disk, so that not even a power cut after `commit` can lose
    /// both the old content and the new. `commit` does that itself if it replaces a file.
    void sync();
    void commit();

    [[noreturn]] void fail(std::string_view cause, std::string_view hint = {}) const;

    /// Whether `path` is "-", /dev/stdout, /dev/fd/N or the like, or a link to one.
    static bool names_descriptor(const std::string& path);
    /// Whether `path` is that, a device or a pipe.
    static bool names_stream(const std::string& path);
    static Descriptor open_stream(const std::string& path);
    /// Removes the staging file that a killed writer of `path` left, if there is one.
    static void clear_abandoned(const std::string& path);
    /// The name that writing to `path` replaces: links in the last component are followed, even to
    /// a file that does not exist yet, but not past the name of a descriptor.
    static std::string target_of(const std::string& path);

private:
    static std::string staging_name(const std::string& target, int attempt);
    static void remove_if_abandoned(const std::string& name);
    /// Gives the staging file the target's name.
    void take_place();
    [[noreturn]] void fail() const;
    /// Gives the staging file its hidden name through `create`, which fails if the name is taken.
    template <typename Create>
    void claim_name(Create create);
    [[nodiscard]] bool link_to(const std::string& name) const;

    std::string path_;
    std::string target_; ///< `path_` with links followed; empty when writing to `stream_`.
    Descriptor stream_;
    Spool spool_; ///< What `stream_` will get.
    NotKept not_kept_;
    std::uint64_t size_ = 0;
    bool is_synced_ = false;
    Descriptor file_;
    std::optional<ScratchName> name_; ///< After `file_`: the name goes while the lock still holds.
};

} // namespace clfilter
