#pragma once

#include "base/descriptor.hpp"
#include "base/signals.hpp"

#include <optional>
#include <string>

namespace clfilter {

/// An output file whose name holds either its old content or the complete new one.
///
/// Bytes go to a file beside the target, which takes its place on `commit` and vanishes otherwise.
/// A replaced file's mode and owner carry over, and a symbolic link is written through. A device or
/// a pipe cannot be replaced, so it is written directly. Failures are Errors that name the path.
class AtomicFile {
public:
    enum class Staging {
        unnamed, ///< No name until it is complete, where the file system can; otherwise `named`.
        named,   ///< A hidden name, which the next writer of the same target clears after a crash.
    };

    explicit AtomicFile(std::string path, Staging staging = Staging::unnamed);

    [[nodiscard]] const std::string& path() const { return path_; }
    void write(const void* data, std::size_t size);
    void commit();

private:
    [[noreturn]] void fail() const;
    /// Gives the staging file its hidden name through `create`, which fails if the name is taken.
    template <typename Create>
    void claim_name(Create create);
    [[nodiscard]] bool link_to(const std::string& name) const;

    std::string path_;
    std::string target_; ///< `path_` with links followed; empty when writing directly.
    Descriptor file_;
    std::optional<ScratchName> name_; ///< After `file_`: the name goes while the lock still holds.
};

} // namespace clfilter
