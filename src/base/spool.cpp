#include "base/spool.hpp"

#include "base/sizes.hpp"

#include <algorithm>

namespace clfilter {
namespace {

constexpr std::size_t chunk_bytes = 256 * kibibyte;

} // namespace

bool Spool::move_to_file() {
    Descriptor file = open_spool();
    if (!file || !copy_to(file.get()))
        return false;
    file_ = std::move(file);
    chunks_.clear();
    return true;
}

bool Spool::write_at(std::uint64_t offset, std::string_view bytes) {
    if (bytes.empty())
        return true;
    const std::uint64_t end = offset + bytes.size();
    if (!file_ && end > most_held_ && !move_to_file())
        return false;
    size_ = std::max(size_, end);
    if (file_)
        return write_fully_at(file_.get(), offset, bytes.data(), bytes.size());
    while (offset < end) {
        while (chunks_.size() <= offset / chunk_bytes) {
            if (!chunks_.empty())
                chunks_.back().resize(chunk_bytes);
            chunks_.emplace_back().reserve(chunk_bytes);
        }
        std::string& chunk = chunks_[offset / chunk_bytes];
        const std::size_t at = offset % chunk_bytes;
        const std::string_view piece = bytes.substr(0, chunk_bytes - at);
        chunk.resize(std::max(chunk.size(), at));
        chunk.replace(at, piece.size(), piece);
        bytes.remove_prefix(piece.size());
        offset += piece.size();
    }
    return true;
}

std::ptrdiff_t Spool::read_at(std::uint64_t offset, void* data, std::size_t size) const {
    if (file_)
        return read_fully_at(file_.get(), offset, data, size);
    std::size_t done = 0;
    while (done < size && offset + done < size_)
        done += chunks_[(offset + done) / chunk_bytes].copy(
            static_cast<char*>(data) + done, size - done, (offset + done) % chunk_bytes);
    return static_cast<std::ptrdiff_t>(done);
}

std::string_view Spool::held_at(std::uint64_t offset) const {
    return offset >= held()
               ? std::string_view()
               : std::string_view(chunks_[offset / chunk_bytes]).substr(offset % chunk_bytes);
}

bool Spool::copy_to(int fd) const {
    if (!file_)
        return std::all_of(chunks_.begin(), chunks_.end(), [fd](const std::string& chunk) {
            return write_fully(fd, chunk.data(), chunk.size());
        });
    std::string block(chunk_bytes, '\0');
    for (std::uint64_t at = 0; at < size_; at += block.size())
        if (const std::ptrdiff_t count = read_at(at, block.data(), block.size());
            count < 0 || !write_fully(fd, block.data(), count))
            return false;
    return true;
}

} // namespace clfilter
