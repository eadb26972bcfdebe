#include "base/os/atomic_file.hpp"

#include "base/hash.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/paths.hpp"
#include "base/text.hpp"

namespace clfilter {

std::string AtomicFile::staging_name(const std::string& target, int attempt) {
    // Hashed, so that it fits wherever the target's name fits.
    const std::size_t start = name_start(target);
    return fmt::format("{}.clfilter-{:016x}-{}.tmp", target.substr(0, start),
                       hash64(target.substr(start)), attempt);
}

bool AtomicFile::names_stream(const std::string& path) {
    std::error_code absent;
    return names_descriptor(path) || fs::is_other(path, absent);
}

void AtomicFile::clear_abandoned(const std::string& path) {
    remove_if_abandoned(staging_name(target_of(path), 0));
}

void AtomicFile::write_at(std::uint64_t offset, std::string_view bytes) {
    if (stream_ ? !spool_.write_at(offset, bytes)
                : !write_fully_at(file_.get(), offset, bytes.data(), bytes.size()))
        fail();
    size_ = std::max(size_, offset + bytes.size());
    is_synced_ = false;
}

std::size_t AtomicFile::read_at(std::uint64_t offset, void* data, std::size_t size) const {
    const std::ptrdiff_t count = stream_ ? spool_.read_at(offset, data, size)
                                         : read_fully_at(file_.get(), offset, data, size);
    if (count < 0)
        fail();
    return static_cast<std::size_t>(count);
}

std::string AtomicFile::digest() const {
    auto found = digest_of_file(file_.get());
    if (!found)
        fail();
    return std::move(*found);
}

void AtomicFile::commit() {
    if (!stream_)
        take_place();
    else if (!spool_.copy_to(stream_.get()))
        fail();
}

void AtomicFile::fail() const {
    fail(errno == ENOENT ? "its folder does not exist" : system_cause());
}

void AtomicFile::fail(std::string_view cause, std::string_view hint) const {
    throw Error(Fault::file, About{path_ == standard_stream ? "standard output" : printable(path_)},
                "cannot write: {}", printable(cause))
        .with_hint("{}", hint);
}

} // namespace clfilter
