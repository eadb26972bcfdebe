#include "codec/tiff/coverage.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/tiff/tiff.hpp"
#include "codec/trailing_data.hpp"

#include <tiffio.h>

#include <algorithm>

namespace clfilter {
namespace {

/// Alignment, the header that Pillow repeats before each page, and GDAL's marks around a tile.
constexpr std::uint64_t longest_filler = 32;
constexpr std::uint64_t piece = 16 * kibibyte;

bool points_to_directory(const TiffEntry& entry) {
    return entry.tag == tag::exif_directory || entry.tag == tag::gps_directory ||
           entry.tag == tag::interoperability_directory || entry.tag == TIFFTAG_GLOBALPARAMETERSIFD;
}

/// Whether these are very unlikely to be anything but a directory.
bool is_well_formed(const TiffDirectory& directory) {
    return directory.entries.size() >= 3 &&
           std::ranges::is_sorted(directory.entries, {}, &TiffEntry::tag) &&
           std::ranges::all_of(directory.entries, [](const auto& entry) { return entry.size > 0; });
}

} // namespace

TiffCoverage::TiffCoverage(const TiffStructure& structure, const Limits& limits)
    : structure_(structure), limits_(limits), end_(structure.file().size()),
      allowance_(4 * end_ + mebibyte) {
    add(0, structure.header_size());
    // GDAL's note on the order of the parts of a cloud-optimized file.
    const std::string note = structure.file().bytes_at(structure.header_size(), 30);
    if (note == "GDAL_STRUCTURAL_METADATA_SIZE=")
        add(0, std::min<std::uint64_t>(structure.first(), kibibyte));
}

void TiffCoverage::add(std::uint64_t offset, std::uint64_t size) {
    if (offset >= end_ || size == 0)
        return;
    const Span span{offset, offset + std::min(size, end_ - offset)};
    if (!spans_.empty() && span.begin >= spans_.back().begin &&
        span.begin <= spans_.back().end + longest_filler) {
        spans_.back().end = std::max(spans_.back().end, span.end);
        return;
    }
    spans_.push_back(span);
    limits_.allow_header(structure_.file().name(), memory());
}

void TiffCoverage::add(const TiffDirectory& directory) {
    add_fields(directory, 0);
    add_spare_values(directory);
    const BlockTables blocks(directory);
    add_blocks(blocks.offsets, blocks.sizes);
    add_blocks(directory.find(TIFFTAG_JPEGIFOFFSET), directory.find(TIFFTAG_JPEGIFBYTECOUNT));
    add_blocks(directory.find(TIFFTAG_FREEOFFSETS), directory.find(TIFFTAG_FREEBYTECOUNTS));
    const bool sized = blocks.sizes && (blocks.sizes->count > 1 ||
                                        structure_.number(directory, blocks.sizes->tag) != 0);
    if (blocks.offsets &&
        (!sized || (structure_.number(directory, TIFFTAG_COMPRESSION) == COMPRESSION_OJPEG &&
                    structure_.number(directory, TIFFTAG_SUBFILETYPE) == 0)))
        sizes_known_ = false;
}

void TiffCoverage::add_fields(const TiffDirectory& directory, int depth) {
    constexpr int deepest = 2;
    spend(directory.size);
    add(directory.offset, directory.size);
    for (const TiffEntry& entry : directory.entries)
        add(entry.position, entry.size);
    for (const TiffEntry& entry : directory.entries)
        if (points_to_directory(entry) && depth < deepest && directory.find(entry.tag) == &entry)
            if (const auto child = structure_.directory(structure_.number(directory, entry.tag)))
                add_fields(*child, depth + 1);
}

/// tifffile writes a page's values after its directory even where it refers to an earlier page's.
void TiffCoverage::add_spare_values(const TiffDirectory& directory) {
    InputFile& file = structure_.file();
    std::uint64_t at = directory.offset + directory.size;
    for (const TiffEntry& entry : directory.entries) {
        if (entry.size == 0 || entry.position - directory.offset < directory.size)
            continue;
        const std::uint64_t compared = std::min(entry.size, kibibyte);
        if (entry.position != at &&
            file.bytes_at(at, compared) != file.bytes_at(entry.position, compared))
            return;
        add(at, entry.size);
        at = round_up<std::uint64_t>(at + entry.size, 2);
    }
}

void TiffCoverage::add_blocks(const TiffEntry* offsets, const TiffEntry* sizes) {
    if (!offsets || !sizes || offsets->size == 0)
        return;
    spend(offsets->size);
    for (std::uint64_t first = 0; first < offsets->count; first += piece) {
        const auto starts = structure_.numbers(offsets, first, piece);
        const auto lengths = structure_.numbers(sizes, first, piece);
        for (std::size_t i = 0; i < std::min(starts.size(), lengths.size()); ++i)
            add(starts[i], lengths[i]);
    }
}

void TiffCoverage::spend(std::uint64_t bytes) {
    if (bytes > allowance_)
        structure_.file().fail("the TIFF is damaged: its directories overlap many times over");
    allowance_ -= bytes;
}

std::uint64_t TiffCoverage::room_at(std::uint64_t offset) const {
    std::uint64_t end = std::max(end_, offset);
    for (const Span& span : spans_)
        if (span.end > offset)
            end = std::min(end, std::max(span.begin, offset));
    return end - offset;
}

std::vector<TiffCoverage::Span> TiffCoverage::gaps() {
    std::ranges::sort(spans_, {}, &Span::begin);
    std::vector<Span> gaps;
    std::uint64_t reached = 0;
    for (const Span& span : spans_) {
        if (span.begin > reached + longest_filler)
            gaps.push_back({reached, span.begin});
        reached = std::max(reached, span.end);
    }
    if (end_ > round_up<std::uint64_t>(reached, 2))
        gaps.push_back({reached, end_});
    return gaps;
}

/// To change a field, libtiff writes a new directory and leaves the old one where it was.
void TiffCoverage::add_abandoned_directories(Span gap) {
    for (std::uint64_t at = round_up<std::uint64_t>(gap.begin, 2); at < gap.end;) {
        const auto directory = structure_.directory(at);
        if (!directory || directory->size > gap.end - at || !is_well_formed(*directory))
            return;
        add_fields(*directory, 0);
        at += directory->size;
        for (const TiffEntry& entry : directory->entries)
            if (entry.position < gap.end)
                at = std::max(at, round_up<std::uint64_t>(entry.position + entry.size, 2));
    }
}

bool TiffCoverage::is_padding(Span gap) const {
    const std::string filler = structure_.file().bytes_at(gap.begin, 1);
    if (filler.find_first_of(std::string_view("\0\xFF ", 3)) != 0)
        return false;
    for (std::uint64_t at = gap.begin; at < gap.end; at += piece)
        if (structure_.file()
                .bytes_at(at, std::min(piece, gap.end - at))
                .find_first_not_of(filler) != std::string::npos)
            return false;
    return true;
}

std::vector<Loss> TiffCoverage::leftovers() {
    InputFile& file = structure_.file();
    for (const Span& gap : gaps())
        add_abandoned_directories(gap);
    std::vector<Loss> losses;
    std::uint64_t inside = 0;
    for (const Span& gap : gaps()) {
        if (gap.end < end_) {
            inside += sizes_known_ && !is_padding(gap) ? gap.end - gap.begin : 0;
            continue;
        }
        const std::string start = file.bytes_at(gap.begin, piece);
        if (is_tiff(start.substr(std::min(start.find_first_not_of('\0'), start.size()))) ||
            begins_again(file, gap.begin))
            file.fail("it holds several TIFF files, one after another",
                      "give each picture a file of its own");
        // GDAL repeats a tile's last four bytes after it.
        const bool repeat = start.size() == 4 && start == file.bytes_at(gap.begin - 4, 4);
        if (sizes_known_ && !is_padding(gap) && !repeat)
            losses.push_back({.what = fmt::format("the {} after the image",
                                                  counted(gap.end - gap.begin, "byte"))});
    }
    if (inside > 0)
        losses.push_back({.what = fmt::format("{} bytes that no tag refers to", inside)});
    return losses;
}

} // namespace clfilter
