#pragma once

#include "codec/codec.hpp"
#include "image/orientation.hpp"

namespace clfilter {

/// An image file of any format, read as it is meant to be seen: upright.
///
/// Opening it, or turning a page, reads only a header and refuses what is past the limits.
class ImageReader : public RowSource {
public:
    ImageReader(const std::string& path, const ReadOptions& options, Reporter& reporter);
    ImageReader(InputFile file, const ReadOptions& options, Reporter& reporter);
    /// Reads a picture in memory, which must outlive it.
    ImageReader(const Image& picture, const ReadOptions& options, Reporter& reporter);
    ImageReader(const ImageReader&) = delete;
    ImageReader& operator=(const ImageReader&) = delete;

    [[nodiscard]] const InputFile& file() const { return file_; }
    /// See `InputFile::while_waiting`.
    void while_waiting(std::function<void()> notice) { file_.while_waiting(std::move(notice)); }
    [[nodiscard]] bool is_in(const FileFormat& format) { return format.recognizes(file_.head()); }
    [[nodiscard]] const ReadOptions& options() const { return options_; }
    [[nodiscard]] const FileFormat& format() const { return format_; }
    [[nodiscard]] const Extent& extent() const { return extent_; }
    /// The metadata describes the whole picture, even if `extent` is that of a shrunken one.
    [[nodiscard]] const Metadata& metadata() const { return metadata_; }
    [[nodiscard]] const Shrinking& shrinking() const { return shrinking_; }
    /// The bytes that reading this page takes, beyond a few rows.
    [[nodiscard]] std::size_t memory() const;

    /// The pages that there are to read: 1 if the options chose one.
    [[nodiscard]] int pages() const { return options_.page > 0 ? 1 : reader_->pages(); }
    /// An Error that names --page, unless `pages` is 1.
    void expect_one_page() const;
    /// Goes on to a later page, counted from 0.
    void turn_to(int page);
    /// The band that is being read; nothing unless the page has bands and they are read apart.
    [[nodiscard]] std::optional<int> band() const {
        return metadata_.bands > 0 ? band_ : std::nullopt;
    }
    /// See `RowReader::choose_band`.
    void choose_band(std::optional<int> band);
    /// For a caller that reads only the picture, and writes no file that would tell of the loss.
    void warn_of_unread_bands() const;

    void read(Rows rows) override;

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
    [[nodiscard]] int orientation() const { return reader_->metadata().orientation; }

private:
    void take_header();
    void shrink();
    void report_losses() const;
    void read_stored(Rows rows);

    InputFile file_;
    ReadOptions options_;
    Reporter& reporter_;
    const FileFormat& format_;
    std::unique_ptr<RowReader> reader_;
    Extent extent_;
    Metadata metadata_;
    Shrinking shrinking_;
    std::optional<TurnedImage> stored_; ///< The whole page, if it must be turned.
    std::optional<int> band_ = options_.first_band();
    std::size_t file_memory_ = 0;
    int rows_done_ = 0;
    bool is_copied_ = false;
    std::string damage_; ///< Why a lenient read could not go on.
};

} // namespace clfilter
