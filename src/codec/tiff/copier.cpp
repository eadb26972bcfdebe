#include "base/sizes.hpp"
#include "codec/copying.hpp"
#include "codec/maker_note.hpp"
#include "codec/metadata_size.hpp"
#include "codec/tiff/metadata.hpp"
#include "codec/tiff/page_fields.hpp"
#include "codec/tiff/tiff.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/tiff_tags/fit.hpp"
#include "codec/tiff_tags/values.hpp"

#include <tiffio.h>

#include <algorithm>

namespace clfilter {
namespace {

/// Whether the field says how the samples are coded or laid out, and points to nothing.
bool is_copied_field(int number) {
    constexpr auto pointers =
        std::to_array<int>({TIFFTAG_STRIPOFFSETS, TIFFTAG_TILEOFFSETS, TIFFTAG_FREEOFFSETS,
                            TIFFTAG_FREEBYTECOUNTS, TIFFTAG_SUBIFD, TIFFTAG_GLOBALPARAMETERSIFD,
                            TIFFTAG_JPEGIFOFFSET, TIFFTAG_JPEGIFBYTECOUNT});
    constexpr auto geometry = std::to_array<int>(
        {tag::orientation, tag::x_resolution, tag::y_resolution, tag::resolution_unit});
    constexpr int windows_padding = 59932;
    return (use_of_tag(number) == TagUse::layout && std::ranges::count(pointers, number) == 0 &&
            number < windows_padding) ||
           use_of_tag(number) == TagUse::range || number == tag::colour_map ||
           std::ranges::count(geometry, number) > 0;
}

/// Writes the strips and tiles of all pages in their old order, and then new directories. ImageJ
/// needs that order, and the samples need the old order of bytes.
class TiffCopier {
public:
    TiffCopier(InputFile& file, AtomicFile& to, const WriteOptions& options)
        : structure_(file), contents_(tiff_contents(structure_, {})), to_(to), options_(options),
          word_(structure_.header_size() / 2) {}

    std::vector<Loss> run() {
        copy_bytes(structure_.file(), 0, structure_.header_size(), to_);
        copy_blocks();
        Metadata all{.losses = contents_.losses};
        std::uint64_t link = word_;
        StackDescription stack;
        for (int page = 0; page < std::ssize(contents_.pages); ++page) {
            Metadata kept = metadata_for_copy(
                read_tiff_metadata(structure_, contents_, page, {}, stack), options_);
            for (const Loss& loss : kept.losses)
                add_loss(all, loss);
            link = write_directory(fields_of(directory_of(page), std::move(kept)), link);
        }
        return all.losses;
    }

private:
    struct Run {
        std::uint64_t begin;
        std::uint64_t end;
        std::uint64_t copy = 0; ///< Where it begins in the new file.
    };

    [[nodiscard]] TiffDirectory directory_of(int page) const {
        return structure_.directory(contents_.pages[page].directory).value();
    }

    [[nodiscard]] std::vector<Run> blocks_of(const BlockTables& tables) const {
        const auto starts = structure_.numbers(tables.offsets, 0, UINT64_MAX);
        const auto sizes = structure_.numbers(tables.sizes, 0, UINT64_MAX);
        const std::uint64_t end = structure_.file().size();
        std::vector<Run> blocks;
        for (std::size_t i = 0; i < starts.size(); ++i) {
            const std::uint64_t begin = std::min(starts[i], end);
            blocks.push_back(
                {begin, begin + std::min(i < sizes.size() ? sizes[i] : 0, end - begin)});
        }
        return blocks;
    }

    void copy_blocks() {
        for (int page = 0; page < std::ssize(contents_.pages); ++page)
            for (const Run& block : blocks_of(BlockTables(directory_of(page))))
                add_run(runs_, block);
        std::vector<Run> unsorted = std::exchange(runs_, {});
        std::ranges::sort(unsorted, {}, &Run::begin);
        for (const Run& run : unsorted)
            add_run(runs_, run);
        for (Run& run : runs_) {
            run.copy = to_.size();
            copy_bytes(structure_.file(), run.begin, run.end - run.begin, to_);
        }
    }

    static void add_run(std::vector<Run>& runs, const Run& run) {
        if (!runs.empty() && run.begin >= runs.back().begin && run.begin <= runs.back().end)
            runs.back().end = std::max(runs.back().end, run.end);
        else if (run.end > run.begin)
            runs.push_back(run);
    }

    /// A tile that was left out has the offset 0.
    [[nodiscard]] Field moved_offsets(const BlockTables& tables) const {
        Field field{tables.offsets->tag, word_ == 8 ? Field::uint64 : Field::uint32,
                    tables.offsets->count};
        for (const Run& block : blocks_of(tables)) {
            const auto run = std::ranges::upper_bound(runs_, block.begin, {}, &Run::end);
            field.value +=
                number_bytes(block.end == block.begin ? 0 : run->copy + block.begin - run->begin,
                             word_, Endian::little);
        }
        return field;
    }

    [[nodiscard]] std::vector<Field> fields_of(const TiffDirectory& directory,
                                               Metadata kept) const {
        if (options_.strip)
            strip_tiff_tags(kept.tiff);
        if (!kept.photoshop.empty())
            kept.tiff.values[tag::photoshop] = byte_value(kept.photoshop);
        std::vector<Field> fields = metadata_fields(kept, structure_.order());
        std::erase_if(fields, [](const Field& field) { return is_copied_field(field.tag); });
        for (const TiffEntry& entry : directory.entries)
            if (is_copied_field(entry.tag) && entry.size > 0 && directory.find(entry.tag) == &entry)
                fields.push_back(structure_.field(entry));
        if (!directory.find(tag::orientation) && kept.orientation != 1)
            fields.push_back({tag::orientation, Field::uint16, 1,
                              number_bytes(kept.orientation, 2, Endian::little)});
        fields.push_back(moved_offsets(BlockTables(directory)));
        std::ranges::stable_sort(fields, {}, &Field::tag);
        return fields;
    }

    /// Stores its offset at `link`, and returns where its own link to the next one lies.
    std::uint64_t write_directory(const std::vector<Field>& fields, std::uint64_t link) {
        const bool is_big = word_ == 8;
        to_.write(std::string(to_.size() % 2, '\0'));
        const std::uint64_t offset = to_.size();
        std::string bytes = directory_bytes(fields, offset, is_big, structure_.order());
        relocate_maker_note(fields, bytes, offset);
        if (!is_big && offset + bytes.size() > UINT32_MAX)
            to_.fail("the TIFF would pass 4 GiB");
        to_.write(bytes);
        to_.write_at(link, number_bytes(offset, word_, structure_.order()));
        return offset + (is_big ? 8 : 2) + fields.size() * (4 + 2 * word_);
    }

    TiffStructure structure_;
    TiffContents contents_;
    AtomicFile& to_;
    const WriteOptions& options_;
    std::size_t word_; ///< The size of an offset.
    std::vector<Run> runs_;
};

} // namespace

bool can_copy_tiff(InputFile& file, const ReadOptions& options) {
    const TiffStructure structure(file);
    return std::ranges::all_of(tiff_contents(structure, options).pages, [&](const TiffPage& page) {
        const TiffDirectory directory = structure.directory(page.directory).value();
        const BlockTables tables(directory);
        if (page.planes > 1 || !tables.offsets || !tables.sizes ||
            tables.offsets->count != tables.sizes->count || tables.offsets->size == 0)
            return false;
        // libtiff mends the size of a lone strip that is missing, or too small to be plain.
        const auto number = [&](int tag) { return structure.number(directory, tag, 1); };
        const std::uint64_t plain_bytes =
            divide_up(number(TIFFTAG_IMAGEWIDTH) * number(TIFFTAG_BITSPERSAMPLE) *
                          number(TIFFTAG_SAMPLESPERPIXEL),
                      std::uint64_t{8}) *
            number(TIFFTAG_IMAGELENGTH);
        const std::uint64_t coding = number(TIFFTAG_COMPRESSION);
        return coding != COMPRESSION_OJPEG &&
               (tables.sizes->count > 1 ||
                number(tables.sizes->tag) >= (coding == COMPRESSION_NONE ? plain_bytes : 1));
    });
}

std::vector<Loss> copy_tiff(InputFile& file, const Metadata& /*read*/, AtomicFile& to,
                            const WriteOptions& options) {
    return TiffCopier(file, to, options).run();
}

} // namespace clfilter
