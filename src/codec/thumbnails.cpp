#include "codec/thumbnails.hpp"

#include "codec/ifd.hpp"

#include <algorithm>
#include <array>

namespace clfilter {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Where the scan is that the segments at `at` lead to, or `none`.
std::size_t scan_after(std::string_view bytes, std::size_t at) {
    constexpr int most_segments = 64;
    for (int i = 0; i < most_segments && big_endian(bytes, at, 2) >= 0xFFC0; ++i) {
        if (big_endian(bytes, at, 2) == 0xFFDA)
            return i > 0 ? at : none;
        at += 2 + big_endian(bytes, at + 2, 2);
    }
    return none;
}

/// Some cameras spoil the first byte of a preview, so it is found by the two after that.
std::size_t find_jpeg(std::string_view bytes, std::size_t from) {
    for (std::size_t at = from + 1; (at = bytes.find("\xD8\xFF", at)) != none; ++at)
        if (scan_after(bytes, at + 1) != none)
            return at - 1;
    return none;
}

/// Erases ranges of an EXIF block, except what the first directory needs. A thumbnail's offset and
/// length are often wrong.
class Eraser {
public:
    Eraser(std::string& block, Endian order) : block_(block), order_(order), kept_(block.size()) {
        keep(0, 8);
    }

    void keep_directory(std::uint64_t offset, const std::vector<Field>& fields) {
        keep(offset, 6 + 12 * number_at(block_, offset, 2, order_));
        for (const Field& field : fields) {
            keep(field.position, field.value.size());
            if (!field.children.empty())
                keep_directory(field.number(), field.children);
        }
    }

    void add_pictures_of(const Directory& directory) {
        constexpr std::array<std::array<int, 2>, 3> offset_and_size_tags{
            {{513, 514}, {273, 279}, {324, 325}}};
        for (const auto& [offset_tag, size_tag] : offset_and_size_tags) {
            const Field* offsets = directory.find(offset_tag);
            const Field* sizes = directory.find(size_tag);
            for (std::size_t i = 0; offsets && sizes && i < std::min(offsets->count, most_strips);
                 ++i)
                if (const std::uint64_t start = offsets->number(i); start < block_.size())
                    ranges_.push_back(
                        {start, start + std::min(sizes->number(i), block_.size() - start)});
        }
    }

    void erase() {
        std::ranges::sort(ranges_);
        std::size_t at = 0;
        std::size_t tail = 0; // Where the erased bytes begin that reach to `at`.
        for (const auto& [start, end] : ranges_) {
            if (start > at)
                tail = at = start;
            for (; at < end; ++at) {
                if (kept_[at])
                    tail = at + 1;
                else
                    block_[at] = '\0';
            }
        }
        if (at == block_.size())
            block_.resize(tail);
    }

private:
    static constexpr std::uint64_t most_strips = 4096;

    void keep(std::uint64_t offset, std::uint64_t size) {
        if (offset < kept_.size())
            std::fill_n(kept_.begin() + static_cast<std::ptrdiff_t>(offset),
                        std::min(size, kept_.size() - offset), true);
    }

    std::string& block_;
    Endian order_;
    std::vector<bool> kept_;
    std::vector<std::array<std::uint64_t, 2>> ranges_;
};

} // namespace

bool holds_jpeg(std::string_view bytes) {
    return find_jpeg(bytes, 0) != none;
}

void erase_jpegs(std::string& bytes) {
    for (std::size_t at = 0; (at = find_jpeg(bytes, at)) != none;) {
        // One that was cut short reaches to the end.
        const std::size_t marker = bytes.find("\xFF\xD9", scan_after(bytes, at + 2));
        const std::size_t size = (marker == none ? bytes.size() : marker + 2) - at;
        bytes.replace(at, size, size, '\0');
        at += size;
    }
}

void erase_exif_thumbnails(std::string& block) {
    constexpr int most_directories = 8;
    auto reader = DirectoryReader::over(block);
    const Directory first = reader.read(reader.first());
    Eraser eraser(block, reader.order());
    eraser.keep_directory(reader.first(), first.fields);
    Directory later = reader.read(first.next);
    for (int i = 0; i < most_directories; ++i, later = reader.read(later.next))
        eraser.add_pictures_of(later);
    if (first.next != 0)
        block.replace(first.link_position, 4, 4, '\0');
    eraser.erase();
    erase_jpegs(block);
}

} // namespace clfilter
