#include "runtime/held_rows.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"

#include <algorithm>

namespace clfilter {

void HeldRows::append(std::string_view bytes) {
    if (!spool_.append(bytes))
        output_.fail("no temporary copy of a page can be made: " + system_cause());
}

std::string_view HeldRows::bytes_at(std::uint64_t offset, std::size_t size,
                                    std::string& room) const {
    if (const std::string_view held = spool_.held_at(offset); held.size() >= size)
        return held.substr(0, size);
    room.resize(size);
    if (spool_.read_at(offset, room.data(), size) < 0)
        output_.fail(system_cause());
    return room;
}

void HeldRows::write(ConstRows rows) {
    for (int y = 0; y < rows.count; ++y)
        append(text_of(rows[y]));
}

void HeldRows::write_coded(const CodedPart& part) {
    append(part.bytes);
    parts_.emplace_back(part.bytes.size(), CodedPart{{}, part.adler, part.is_raw});
}

void HeldRows::pour_into(RowSink& sink) const {
    std::string room;
    std::uint64_t offset = 0;
    for (auto [size, part] : parts_) {
        part.bytes = bytes_at(offset, size, room);
        offset += size;
        sink.write_coded(part);
    }
    const std::size_t row_bytes = extent_.row_bytes();
    const auto step =
        static_cast<int>(std::clamp<std::size_t>(256 * kibibyte / row_bytes, 1, extent_.height));
    for (int y = 0; parts_.empty() && y < extent_.height; y += step) {
        const int count = std::min(step, extent_.height - y);
        sink.write({bytes_of(bytes_at(y * row_bytes, count * row_bytes, room)), row_bytes,
                    row_bytes, count});
    }
}

} // namespace clfilter
