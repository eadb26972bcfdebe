#pragma once

#include "base/os/atomic_file.hpp"
#include "base/reporter.hpp"
#include "codec/input_file.hpp"
#include "codec/limits.hpp"
#include "image/image.hpp"
#include "image/metadata.hpp"
#include "image/numbers.hpp"

#include <any>
#include <functional>
#include <memory>

namespace clfilter {

/// Where the value for missing samples comes from.
struct NoData {
    enum class Source { file, none, given };

    Source source = Source::file;
    double value = 0;
};

class CompanionFinder;
struct Companions;
struct FileFormat;
class RowWriter;

/// When a page's samples are to be Codes.
struct CodeWish {
    bool are_labels = false; ///< Then they always are.
    bool only_moved = false; ///< Then they are if all `outputs` hold them.
    bool fills = false;      ///< Whether the picture will get new pixels.
    bool converts = false;   ///< Whether the user asks for a depth, and so for shades.
    bool is_joined =
        false; ///< Whether its page joins those of other files, which an array gives one scale.
    std::vector<const FileFormat*> outputs; ///< Null stands for the input's own format.
};

/// What tells an input from the others of a job, for the random filters.
struct Identity {
    std::string name;                   ///< Its relative path, without the extension.
    std::optional<std::uint64_t> index; ///< In place of that.
};

struct ReadOptions {
    int page = 0;         ///< From 1, or 0 if none was asked for.
    bool lenient = false; ///< Whether a damaged file gives what it still holds, with a warning.
    Limits limits;
    /// By what factor a picture of this upright extent may come smaller, where that is quicker.
    std::function<int(const Extent&)> most_shrinking;
    int threads = 1;          ///< It changes no pixel.
    bool pages_apart = false; ///< Each page will stand alone, as one that was asked for does.
    bool bands_apart = false; ///< A page begins with band 0 chosen; see `RowReader::choose_band`.
    NoData nodata;
    std::string axes; ///< The user's letters for an array's axes, or empty.
    std::vector<AxisChoice> choices;
    bool keeps_orientation = false; ///< The rows come as they are stored.
    bool is_like_pillow = false;    ///< A JPEG's CMYK has no profile, and a TIFF is always turned.
    bool only_for_pixels = false;   ///< The other parts of the file are not missed.
    CodeWish codes;
    bool uses_libpng = false;   ///< Also for a PNG that our own decoder would take.
    bool finds_highest = false; ///< See `ImageReader::highest`.
    std::shared_ptr<const Companions> companions;
    std::shared_ptr<const HeldFile> held; ///< What is read in place of the path.
    Identity identity;

    [[nodiscard]] std::optional<int> first_band() const {
        return bands_apart ? std::optional(0) : std::nullopt;
    }
};

struct WriteOptions {
    static constexpr int usual_quality = 90;
    static constexpr int usual_compression = 2;

    std::optional<int> quality;          ///< For JPEG, WebP and AVIF, from 1 to 100.
    int compression = usual_compression; ///< For the lossless codings, from 0 (none) to 9.
    std::optional<int> depth; ///< 1, 8, 16, or 32 for floats; nothing for the image's own.
    std::optional<ChromaSize> subsampling; ///< For JPEG and AVIF.
    bool strip = false;                    ///< Keep only the metadata that affects appearance.
    bool strips_location = false;
    int threads = 1;          ///< It changes no byte.
    bool in_place = false;    ///< The output replaces its input, so what is rounded off is lost.
    bool fits_tables = false; ///< A JPEG gets Huffman tables of its own. It is then held whole.
    bool progressive = false; ///< A JPEG has several scans. The same then holds.
    int restart_interval = 0; ///< The MCUs between a JPEG's restart markers, or 0 for none.
    std::string axes;         ///< The order of an array's axes, or empty for the source's.
    /// The name, from the output's folder, of what becomes of a file that the input links to. It
    /// gives nothing if that file is not filtered alike. It may be null.
    std::function<std::optional<std::string>(const std::string&)> linked_name;
    CompanionFinder* finder = nullptr; ///< If set, it knows what lies beside the output.
    std::size_t spool_bytes = 0;       ///< See `Limits::spool_bytes`.
    RowWriter* sink = nullptr;         ///< The output, in `memory_format`.
    FindRoom room;                     ///< The output, in `array_format`.
    bool is_measured = false; ///< Whether that sink wants only the Statistics of each page.
    std::shared_ptr<const Descriptor>
        stream; ///< The output, if it is a stream that is open already.
    /// The most colours of a PNG or a GIF, which then has a palette. With `kept_palette`, only one
    /// whose source had a palette does.
    std::optional<int> palette;

    static constexpr int kept_palette = 0;
    static constexpr int largest_palette = 256;

    /// Nothing unless the user asks for a palette for such a picture.
    [[nodiscard]] std::optional<int> palette_for(const Metadata& source) const {
        if (palette != kept_palette)
            return palette;
        return source.has_palette ? std::optional(largest_palette) : std::nullopt;
    }

    /// Whether any option that concerns the pixels' coding is given.
    [[nodiscard]] bool sets_coding() const {
        return quality || depth || subsampling || palette > kept_palette || needs_own_tables() ||
               compression != usual_compression;
    }
    /// Whether a JPEG gets tables that only all of its blocks can tell.
    [[nodiscard]] bool needs_own_tables() const { return fits_tables || progressive; }
    /// Whether the output is to be coded as finely as the input that it replaces.
    [[nodiscard]] bool keeps_coding() const { return in_place && !quality; }

    /// Unless one is asked for, that of the `source`. In place, it turns with the picture.
    [[nodiscard]] ChromaSize subsampling_for(const Metadata& source) const {
        if (subsampling)
            return *subsampling;
        if (const auto& own = source.subsampling)
            return in_place && source.placement.swaps_axes() ? ChromaSize{(*own)[1], (*own)[0]}
                                                             : *own;
        return quality > usual_quality ? ChromaSize{1, 1} : ChromaSize{2, 2};
    }
};

/// A decoder of pixels as they are stored. Its constructor reads only the header, and takes no
/// memory that depends on the image's size. The call to `read` that gives the last row also checks
/// the rest of the file, so an image that was read to its end is whole.
class RowReader : public RowSource {
public:
    [[nodiscard]] const Extent& extent() const { return extent_; }
    [[nodiscard]] const Metadata& metadata() const { return metadata_; }
    /// The pages or frames of the file.
    [[nodiscard]] int pages() const { return pages_; }
    /// Whether they are frames that each have a time.
    [[nodiscard]] bool is_animation() const { return is_animation_; }
    /// Empty unless the file tells how its pages lie, and is read from the first.
    [[nodiscard]] const Axes& page_axes() const { return page_axes_; }
    /// What the page's stored numbers are, if its pixels are not those, or may not hold them.
    [[nodiscard]] const std::optional<Codes>& codes() const { return codes_; }
    /// The bytes that decoding will take, beyond a few rows.
    [[nodiscard]] std::size_t memory() const { return memory_; }
    /// The first damage that a lenient reader passed over.
    [[nodiscard]] const std::string& damage() const { return damage_; }

    /// Goes on to a page, counted from 0, and reads its header. An earlier frame of an animation
    /// is decoded from the first on.
    virtual void turn_to(int /*page*/) {}
    /// Begins the page again. Band 0 is the picture, and those from 1 are the `Metadata::bands`, in
    /// grey. With nothing, a page of three bands, or an array of four, is read as one picture of
    /// three channels.
    virtual void choose_band(std::optional<int> /*band*/) {}
    /// From the next page or band on, a page of grey bands has only these, in this order. It
    /// then tells them in `TiffTags::taken_samples`.
    void take_bands(std::vector<int> bands) { taken_bands_ = std::move(bands); }
    /// Before the first row: divides the extent by a factor up to `most`, rounding up, if the
    /// decoder saves time by that. It returns the factor.
    virtual int shrink(int /*most*/) { return 1; }
    /// Before the first row of a page whose `codes` are indices or wide: gives those as they are.
    virtual void give_codes() {}
    /// The coded pixels, if they can be decoded elsewhere in place of being `read`. The type is the
    /// format's own, such as JpegScan.
    [[nodiscard]] virtual std::any coded_pixels() const { return {}; }

protected:
    Extent extent_;
    Metadata metadata_;
    int pages_ = 1;
    bool is_animation_ = false;
    Axes page_axes_;
    std::vector<int> taken_bands_;
    std::optional<Codes> codes_;
    std::size_t memory_ = 0;
    std::string damage_;
};

/// A decoder that can only make all rows at once. It does so when the first is asked for.
class WholeImageReader : public RowReader {
public:
    void read(Rows rows) final {
        if (!decoded_) {
            last_decoded_ = page_;
            decoded_.emplace(decode());
        }
        decoded_->read(rows);
        rows_done_ += rows.count;
        if (rows_done_ == extent_.height && page_ + 1 == pages_)
            release();
    }

    void turn_to(int page) final {
        if (page <= last_decoded_)
            rewind();
        page_ = page;
        decoded_.reset();
        rows_done_ = 0;
        if (page < std::ssize(timings_))
            metadata_.timing = timings_[page];
    }

protected:
    [[nodiscard]] int page() const { return page_; }
    /// Once the constructor has the metadata.
    void set_timings(std::vector<Timing> timings, std::uint32_t plays) {
        timings_ = std::move(timings);
        is_animation_ = timings_.size() > 1;
        for (Timing& timing : timings_)
            timing.plays = plays;
        turn_to(0);
    }

private:
    /// The rows must last until the next call, or `release`.
    virtual ConstRows decode() = 0;
    /// Frees what `decode` took. It is called after the last row of the last page.
    virtual void release() {}
    /// The next call to `decode` begins at the first frame again.
    virtual void rewind() {}

    std::vector<Timing> timings_;
    int last_decoded_ = -1;
    std::optional<MemorySource> decoded_;
    int page_ = 0;
    int rows_done_ = 0;
};

/// What an encoder is to write.
struct Page {
    Extent extent;
    Metadata metadata;
    bool bilevel = false; ///< Store 1 bit a pixel. The rows still come as gray8.
    int count = 1;        ///< The pages that the file will have, or 0 if that is not known yet.
    bool is_first = true;
    /// The type of the numbers in the rows. Only a format that holds any has another than the
    /// extent's.
    Scalar number = scalar_for(extent.format.sample);

    /// For each pixel of the rows. The metadata's bands lie among them as they did in their file.
    [[nodiscard]] int samples() const { return extent.format.channels + metadata.bands; }
    /// Those of a sample in the file, which may be fewer than in the rows.
    [[nodiscard]] int bits() const {
        return bilevel          ? 1
               : metadata.codes ? metadata.codes->bits()
                                : 8 * static_cast<int>(size_of(number));
    }
    [[nodiscard]] bool has_palette() const {
        return metadata.codes && !metadata.codes->palette.empty();
    }
    /// Whether its source is an array that has a plane for each sample.
    [[nodiscard]] bool is_planar() const {
        const std::string& order = metadata.array_order;
        return samples() > 1 && bits() % 8 == 0 && order.find_first_of("s1") < order.find('y');
    }
    [[nodiscard]] std::size_t row_bytes() const {
        return size_of(number) * samples() * extent.width;
    }
};

/// An encoder.
class RowWriter : public RowSink {
public:
    /// Call after the last row of a page.
    virtual void finish() {}
    /// Begins another page, in a format that `holds_pages` or `holds_frames`.
    virtual void add(const Page& /*page*/) {}
    /// Call after the last page is finished.
    virtual void close() {}

    /// What it has found that it cannot store, so far.
    [[nodiscard]] const std::vector<Loss>& losses() const { return losses_; }

protected:
    void lose(const Loss& loss) {
        if (std::ranges::count(losses_, loss) == 0)
            losses_.push_back(loss);
    }

private:
    std::vector<Loss> losses_;
};

/// The metadata that a format's writer stores, beside a profile. All else is reported as lost.
struct HeldMetadata {
    /// The parts of `Metadata` that only one format has a place for.
    enum class Own { nothing, jpeg_segments, png_chunks, tiff_tags, webp_chunks };

    Own own = Own::nothing;
    bool exif_and_xmp = false;
    bool iptc = false;
    bool comments = false;
    bool density = false;      ///< In a field of its own, and not only in the EXIF.
    bool colour_codes = false; ///< Those of a cICP chunk, and the light levels beside them.
};

/// A file format, and the code that this build has for it. The files must outlive the coders.
struct FileFormat {
    enum class Bilevel { never, on_request, always };
    enum class Numbers { integers, floats, any };
    enum class DeviceCoding { none, jpeg, deflate };

    std::string name;
    std::vector<std::string> extensions; ///< Lower case, without the dot.
    bool (*recognizes)(std::string_view head) = nullptr;
    /// Null if this build only knows the format by name.
    std::unique_ptr<RowReader> (*reader)(InputFile&, const ReadOptions&) = nullptr;
    /// Null if the format is only read. The page's pixel format is one that `stores` gave.
    std::unique_ptr<RowWriter> (*writer)(AtomicFile&, const Page&, const WriteOptions&) = nullptr;
    /// The nearest pixel format that the writer takes.
    PixelFormat (*stores)(PixelFormat) = [](PixelFormat any) { return any; };
    int most_bits = 32; ///< Of a sample, in the file.
    int longest_side = clfilter::longest_side;
    Bilevel bilevel = Bilevel::never;
    Numbers numbers = Numbers::integers;
    bool is_for_numbers = false; ///< Whoever asks for it wants nothing rounded or clipped.
    bool is_array = false;       ///< Its coders follow the options' `axes`, in any order.
    bool has_file = true;        ///< If not, its writer gets the metadata unfitted.
    bool is_memory = false;      ///< Its pages stay as they are, for more work.
    bool holds_pages = false;
    bool holds_bands = false;
    bool holds_profile = false;
    HeldMetadata holds;
    /// Whether its writer keeps such codes, with their depth and palette; null for none.
    bool (*holds_codes)(const Codes&, PixelFormat) = nullptr;
    bool takes_quality = false;
    bool takes_subsampling = false;
    /// Whether, in place, the writer stores samples in as many `Metadata::bits` as the file did.
    bool keeps_bits = false;
    /// The memory that the writer takes for each pixel; null if it streams.
    std::size_t (*writer_pixel_bytes)(const Metadata&, const WriteOptions&) = nullptr;
    /// The memory that it takes beside that, such as strips and a compressor's tables; or null.
    std::size_t (*writer_memory)(const Extent&, const WriteOptions&) = nullptr;
    DeviceCoding device_coding = DeviceCoding::none;
    /// How the writer would code such a page, if another may do that for it; or null. The type
    /// goes with `device_coding`: JpegCoding or DeflateCoding.
    std::any (*coding)(const Extent&, const Metadata&, const WriteOptions&) = nullptr;
    /// Copies the coded pictures of a file whose reader has given its last row, and has found this
    /// metadata. Only what `strip_metadata` keeps goes with them. It returns all that the copy
    /// lacks, but for damage. Null if the format has none.
    std::vector<Loss> (*copier)(InputFile&, const Metadata&, AtomicFile&,
                                const WriteOptions&) = nullptr;
    /// Whether the `copier` takes this file; null if it takes all.
    bool (*can_copy)(InputFile&, const ReadOptions&) = nullptr;
    /// Its writer takes the frames of an animation, which are alike, and whose count it is told.
    bool holds_frames = false;
    bool takes_palette = false;
    bool is_document = false; ///< It is only written, and one in a folder is no input.
    bool is_indexed = false;  ///< Each picture has a palette, so it is no default for other work.
};

template <typename Reader>
std::unique_ptr<RowReader> make_reader(InputFile& file, const ReadOptions& options) {
    if constexpr (std::is_constructible_v<Reader, InputFile&>)
        return std::make_unique<Reader>(file);
    else
        return std::make_unique<Reader>(file, options);
}

template <typename Writer>
std::unique_ptr<RowWriter> make_writer(AtomicFile& file, const Page& page,
                                       const WriteOptions& options) {
    if constexpr (std::is_constructible_v<Writer, AtomicFile&, const Page&>)
        return std::make_unique<Writer>(file, page);
    else
        return std::make_unique<Writer>(file, page, options);
}

template <typename T>
std::optional<T> held_as(std::any value) {
    T* held = std::any_cast<T>(&value);
    return held ? std::optional(std::move(*held)) : std::nullopt;
}

} // namespace clfilter
