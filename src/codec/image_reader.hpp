#pragma once

#include "codec/codec.hpp"
#include "image/orientation.hpp"

namespace clfilter {

/// An image file of any format, read as it is meant to be seen: upright.
///
/// Opening it, or turning a page, reads only a header and refuses what is past the limits.
class ImageReader : public RowSource {
public:
    using Opener = std::function<std::unique_ptr<ImageReader>(Reporter&)>;
    /// Pages that wait between two parts of a chain.
    struct Results {
        std::shared_ptr<const Stack> stack;
        std::function<std::unique_ptr<RowReader>(const ReadOptions&)> open;
    };

    ImageReader(const std::string& path, const ReadOptions& options, Reporter& reporter);
    ImageReader(InputFile file, const ReadOptions& options, Reporter& reporter);
    /// Reads what a chain has made of the pages of a file with this `name` and `format`. The
    /// metadata that `results` give is taken as it is.
    ImageReader(const std::string& name, const FileFormat& format, const Results& results,
                const ReadOptions& options, Reporter& reporter);
    ImageReader(const ImageReader&) = delete;
    ImageReader& operator=(const ImageReader&) = delete;

    [[nodiscard]] const InputFile& file() const { return file_; }
    /// See `InputFile::while_waiting`.
    void while_waiting(std::function<void()> notice) { file_.while_waiting(std::move(notice)); }
    [[nodiscard]] bool is_in(const FileFormat& format) {
        return !format.is_document && format.recognizes(file_.head());
    }
    [[nodiscard]] const ReadOptions& options() const { return options_; }
    [[nodiscard]] const FileFormat& format() const { return format_; }
    [[nodiscard]] const Extent& extent() const { return extent_; }
    /// The metadata describes the whole picture, even if `extent` is that of a shrunken one.
    [[nodiscard]] const Metadata& metadata() const { return metadata_; }
    [[nodiscard]] const Shrinking& shrinking() const { return shrinking_; }
    /// The bytes that reading this page takes, beyond a few rows.
    [[nodiscard]] std::size_t memory() const;

    /// The pages that the options take.
    [[nodiscard]] const Stack& stack() const { return *stack_; }
    [[nodiscard]] int pages() const { return stack_->pages(); }
    [[nodiscard]] int page() const { return page_; }
    /// Whether one file of the format `output` can stand for all its pages or frames.
    [[nodiscard]] bool fits_into(const FileFormat& output) const {
        return format_.holds_pages ? output.holds_pages
                                   : reader_->is_animation() && output.holds_frames;
    }
    /// An Error that names --page, unless the file makes one page: by default `pages`.
    void expect_one_page(std::optional<int> made = {}) const;
    /// See `RowReader::turn_to`. It counts the pages of `stack`.
    void turn_to(int page);
    /// Opens the file once more, at its first page. Null if that cannot be done. What it opens does
    /// not wait for memory for its header.
    [[nodiscard]] Opener opener() const;
    /// The band that is being read; nothing unless the page has bands and they are read apart.
    [[nodiscard]] std::optional<int> band() const {
        return metadata_.bands > 0 ? band_ : std::nullopt;
    }
    /// See `RowReader::choose_band`.
    void choose_band(std::optional<int> band);
    /// For a caller that reads only the picture, and writes no file that would tell of the loss.
    void warn_of_unread_bands() const;

    void read(Rows rows) override;
    /// In place of `read`: the stored rows of a file that is one picture, if there is nothing to
    /// say about them. Another reader of the file can take them, and then need not decode.
    [[nodiscard]] std::optional<Image> read_early();
    void take_early(Image rows);
    /// With `ReadOptions::finds_highest`: the highest 16-bit colour so far, of any page.
    [[nodiscard]] int highest() const { return highest_; }

    /// Whether its format's `copier` takes the file.
    [[nodiscard]] bool can_copy();
    /// The bytes that `copy_to` takes for this page.
    [[nodiscard]] std::size_t copy_memory(const WriteOptions& options) const;
    /// In place of `read`: decodes all pages to find any damage, copies them as they are coded, and
    /// reports what the copy lacks.
    void copy_to(AtomicFile& output, const WriteOptions& options,
                 const std::function<void()>& before_each_page);

    /// In place of `read`: the pixels as they are coded, and the orientation in which they are.
    template <typename Coded>
    [[nodiscard]] std::optional<Coded> coded_pixels() const {
        return held_as<Coded>(reader_->coded_pixels());
    }
    [[nodiscard]] int orientation() const;

private:
    void take_stack();
    void take_header();
    void take_codes();
    void place_in_stack();
    void shrink();
    void report_losses(const std::vector<Loss>& losses) const;
    void read_stored(Rows rows);

    InputFile file_;
    ReadOptions options_;
    Reporter& reporter_;
    const FileFormat& format_;
    std::unique_ptr<RowReader> reader_;
    std::shared_ptr<const Stack> stack_ = std::make_shared<Stack>();
    bool takes_bands_ = false;
    std::string array_order_; ///< See `TakenStack::order`.
    TiffTags first_tags_;     ///< Those of the file's first page, if that is left out.
    std::optional<Results> results_;
    int page_ = 0;
    int highest_ = 0;
    Extent extent_;
    Metadata metadata_;
    Shrinking shrinking_;
    std::optional<TurnedImage> stored_; ///< The whole page, if it must be turned.
    Image early_;                       ///< See `read_early`.
    std::optional<MemorySource> early_rows_;
    std::optional<int> band_ = options_.first_band();
    std::size_t file_memory_ = 0;
    int rows_done_ = 0;
    bool is_copied_ = false;
    std::string damage_; ///< Why a lenient read could not go on.
};

} // namespace clfilter
