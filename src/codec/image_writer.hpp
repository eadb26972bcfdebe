#pragma once

#include "codec/codec.hpp"
#include "codec/stored_form.hpp"
#include "image/colour/tagging.hpp"

namespace clfilter {

/// An image file on its way to `path`. It takes rows of any pixel format, fits them and the
/// metadata to the file format, and warns of what that loses.
///
/// Each page is `begin_page`, its rows and `end_page`. `commit` then puts it in place.
class ImageWriter : public RowSink {
public:
    /// What the file is for.
    enum class Purpose {
        viewing,
        floats,      ///< Unrounded numbers, in which white is 1.
        own_numbers, ///< The very numbers that a kernel wrote.
    };

    /// Any other number of `pages` than 1 needs a format that holds them; 0 if it is not known.
    ImageWriter(const std::string& path, const FileFormat& format, const WriteOptions& options,
                Reporter& reporter, int pages = 1);

    [[nodiscard]] AtomicFile& file() { return file_; }
    [[nodiscard]] const FileFormat& format() const { return format_; }
    [[nodiscard]] const WriteOptions& options() const { return options_; }
    [[nodiscard]] static Purpose purpose_of(const FileFormat& format, const WriteOptions& options);
    [[nodiscard]] Purpose purpose() const { return purpose_of(format_, options_); }
    /// Whether a picture of this format would look different for want of its tagging.
    [[nodiscard]] bool loses(const ColourTagging& tagging, PixelFormat given) const;
    /// The bytes that writing a page takes, beyond a few rows.
    [[nodiscard]] std::size_t memory(const Extent& extent, const Metadata& metadata) const;
    /// An Error if the format cannot hold a page of this size.
    void check_size(const Extent& extent) const;

    /// Before the first page: it will be written more slowly, in less memory.
    void use_one_thread() {
        if (!writer_)
            options_.threads = 1;
    }
    /// Before the first page. See `WriteOptions::linked_name`.
    void follow_links(decltype(WriteOptions::linked_name) name) {
        options_.linked_name = std::move(name);
    }
    /// Before the first page. See `WriteOptions::room`.
    void write_into(FindRoom room) { options_.room = std::move(room); }
    /// Before `begin_page`, they take the `Metadata::bands` of that page.
    [[nodiscard]] WaitingBands& bands() { return bands_; }
    /// `depth` stands for `WriteOptions::depth` on this page.
    void begin_page(const Extent& extent, const Metadata& metadata, std::optional<int> depth = {});
    void write(ConstRows rows) override;
    /// It gives the count of the floats that did not fit the file's integers.
    Clipping end_page();
    /// Puts the file in place, and any world file beside it.
    void commit();

    /// How such a page would be coded, if it may be given as `write_coded` in place of rows.
    [[nodiscard]] std::any coding(const Extent& extent, const Metadata& metadata) const;
    void write_coded(const CodedPart& part) override;

private:
    /// Whether every pixel becomes black or white.
    [[nodiscard]] bool has_two_levels(std::optional<int> depth) const {
        return depth == 1 || format_.bilevel == FileFormat::Bilevel::always;
    }
    [[nodiscard]] bool gets_palette(const Metadata& source) const;
    [[nodiscard]] PixelFormat wanted_format(PixelFormat given, const Metadata& source,
                                            std::optional<int> depth) const;
    [[nodiscard]] PixelFormat stored_format(PixelFormat given, const Metadata& source,
                                            std::optional<int> depth) const;
    void warn(std::string_view loss) const;

    AtomicFile file_;
    std::optional<AtomicFile> world_file_;
    const FileFormat& format_;
    WriteOptions options_;
    Reporter& reporter_;
    int pages_;
    std::unique_ptr<RowWriter> writer_;
    std::optional<Extent> first_;
    WaitingBands bands_{file_};
    std::optional<StoredForm> form_;
    Clipping clipping_;
};

} // namespace clfilter
