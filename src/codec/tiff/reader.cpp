#include "codec/metadata_size.hpp"
#include "codec/tiff/blocks.hpp"
#include "codec/tiff/metadata.hpp"
#include "codec/tiff/samples.hpp"
#include "codec/tiff/tiff.hpp"
#include "codec/tiff_tags/descriptions.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// What libtiff takes to hold a directory, with all of its values.
std::size_t memory_for_fields(const TiffDirectory& directory) {
    // A value is held as it was read and as it is kept, and offsets and sizes grow to 8 bytes each.
    const BlockTables tables(directory);
    std::size_t bytes = 0;
    for (const TiffEntry& entry : directory.entries)
        bytes += entry.size * (&entry == tables.offsets || &entry == tables.sizes ? 5 : 3);
    return bytes;
}

/// What the copies of a page's `TiffTags` take on their way to the output.
std::size_t memory_for_tags(const TiffTags& tags) {
    constexpr std::size_t copies = 10;
    constexpr std::size_t tree_growth = 20; // Of text that is parsed.
    std::size_t bytes = 0;
    std::size_t parsed = 0;
    for (const auto& field : tags.values)
        parsed += field.second.bytes.size();
    for (const std::string& text : tags.descriptions)
        parsed += text.size();
    for (const ImageJItem& item : tags.imagej)
        bytes += sizeof item + item.bytes.size();
    return copies * (bytes + parsed) + tree_growth * parsed;
}

/// Decodes as many rows at a time as a block has.
class TiffReader : public RowReader {
public:
    TiffReader(InputFile& file, const ReadOptions& options)
        : file_(file), options_(options), structure_(file),
          contents_(tiff_contents(structure_, options)), tiff_(file) {
        pages_ = static_cast<int>(contents_.pages.size());
        // The first page need not be readable if another is wanted.
        TiffReader::turn_to(std::clamp(options.page - 1, 0, pages_ - 1));
        if (options.page == 0)
            page_axes_ = described_axes(metadata_.tiff, extent_);
    }

    void turn_to(int page) override { read_header(page, options_.first_band()); }
    void choose_band(std::optional<int> band) override { read_header(metadata_.tiff.page, band); }

    void give_codes() override {
        samples_->give_codes();
        extent_.format = samples_->format();
        memory_ += extent_.row_bytes() * block_rows_;
    }

    void read(Rows rows) override {
        for (int y = 0; y < rows.count; ++y, ++next_row_) {
            if (next_row_ % block_rows_ == 0)
                decode_rows();
            copy_rows(decoded_.rows().slice(next_row_ % block_rows_, 1), rows.slice(y, 1));
        }
        note_doubt();
    }

private:
    void read_header(int number, std::optional<int> band) {
        const TiffPage& page = contents_.pages[number];
        const TiffDirectory directory = structure_.directory(page.directory).value();
        next_row_ = 0;
        decoded_ = {};
        stored_ = std::vector<std::uint8_t>();
        memory_ = contents_.memory + memory_for_fields(directory);
        options_.limits.allow_header(file_.name(), memory_);
        refuse_unsupported_samples(structure_, directory);
        tiff_.expect_palette(structure_.number(directory, TIFFTAG_PHOTOMETRIC,
                                               PHOTOMETRIC_PALETTE) == PHOTOMETRIC_PALETTE);
        if (TIFFCurrentDirOffset(tiff_.get()) != page.directory)
            tiff_.check(TIFFSetSubDirectory(tiff_.get(), page.directory) != 0);

        metadata_ = read_tiff_metadata(structure_, contents_, number, options_, stack_);
        metadata_.must_turn = options_.is_like_pillow;
        metadata_.losses.insert(metadata_.losses.begin(), contents_.losses.begin(),
                                contents_.losses.end());
        samples_.emplace(tiff_, file_, directory, options_, band, taken_bands_, metadata_);
        codes_ = samples_->codes();
        extent_ = {tiff_.side(TIFFTAG_IMAGEWIDTH), tiff_.side(TIFFTAG_IMAGELENGTH),
                   samples_->format()};
        options_.limits.check_size(file_.name(), extent_);
        metadata_.array_order = shape_order(metadata_.tiff, extent_);
        if (samples_->exotic() && page.planes > 1)
            file_.fail("a stack of YCbCr planes in one TIFF directory is not supported");

        const std::size_t planes = samples_->planes().size();
        blocks_.emplace(tiff_, structure_, page, directory, planes == 1, options_.lenient);
        block_rows_ = samples_->exotic() ? extent_.height : blocks_->rows();
        memory_ += memory_for_tags(metadata_.tiff) + blocks_->memory() + blocks_->bytes() * planes +
                   extent_.row_bytes() * block_rows_ +
                   (samples_->exotic() ? 8 * extent_.pixels() : 0);
        note_doubt();
    }

    void note_doubt() {
        const std::string doubt = tiff_.take_doubt();
        if (!doubt.empty() &&
            std::ranges::count(metadata_.losses, Loss::Kind::damage, &Loss::kind) == 0)
            metadata_.losses.push_back({Loss::Kind::damage, doubt});
    }

    void decode_rows() {
        const std::vector<int>& planes = samples_->planes();
        const std::size_t block_bytes = blocks_->bytes();
        if (next_row_ == 0)
            decoded_ = Image({extent_.width, block_rows_, extent_.format});
        if (samples_->exotic()) {
            decode_through_rgba();
            return;
        }
        stored_.resize(block_bytes * planes.size());
        const int rows = std::min(block_rows_, extent_.height - next_row_);
        for (int left = 0; left < extent_.width; left += blocks_->width()) {
            for (std::size_t i = 0; i < planes.size(); ++i)
                blocks_->decode(left, next_row_, planes[i], &stored_[i * block_bytes]);
            for (int y = 0; y < rows; ++y)
                if (!samples_->convert(&stored_[blocks_->row_offset(y)], block_bytes,
                                       std::min(blocks_->width(), extent_.width - left),
                                       &decoded_.rows()[y][left * extent_.format.pixel_bytes()]))
                    note_rounding(metadata_);
        }
    }

    void decode_through_rgba() {
        blocks_->check_all();
        std::vector<std::uint32_t> pixels(extent_.pixels());
        // Asked for the file's own orientation, libtiff flips nothing.
        tiff_.check_decoded(TIFFReadRGBAImageOriented(tiff_.get(), extent_.width, extent_.height,
                                                      pixels.data(), metadata_.orientation,
                                                      1) != 0);
        std::uint8_t* to = decoded_.bytes().data();
        for (const std::uint32_t pixel : pixels)
            for (const std::uint32_t value : {TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel)})
                *to++ = static_cast<std::uint8_t>(value);
    }

    InputFile& file_;
    ReadOptions options_;
    TiffStructure structure_;
    TiffContents contents_;
    StackDescription stack_;
    TiffHandle tiff_;
    std::optional<TiffSamples> samples_;
    std::optional<TiffBlocks> blocks_;
    std::vector<std::uint8_t> stored_; ///< A block of each plane.
    int block_rows_ = 1;
    Image decoded_;
    int next_row_ = 0;
};

} // namespace

std::unique_ptr<RowReader> open_tiff_reader(InputFile& file, const ReadOptions& options) {
    return std::make_unique<TiffReader>(file, options);
}

} // namespace clfilter
