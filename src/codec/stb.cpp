#include "codec/stb.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "codec/jpeg/copier.hpp"
#include "codec/jpeg/segments.hpp"
#include "codec/png/checksums.hpp"

#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <climits>

namespace clfilter {
namespace {

using StbPixels = std::unique_ptr<void, decltype(&stbi_image_free)>;

/// Feeds stb from memory and notices when it wants more than there is. Left alone, stb takes the
/// missing bytes as zeros and reports success.
struct Feed {
    std::string_view left;
    const char* own_buffer = nullptr; ///< Where stb reads ahead; a short read into it is no fault.
    bool starved = false;
    /// stb asks whether the data has ended only while it seeks a JPEG's next marker, once a byte.
    std::size_t sought = 0;

    static int read(void* user, char* data, int size) {
        Feed& feed = *static_cast<Feed*>(user);
        if (!feed.own_buffer)
            feed.own_buffer = data;
        const auto count = static_cast<int>(feed.left.copy(data, static_cast<std::size_t>(size)));
        feed.left.remove_prefix(static_cast<std::size_t>(count));
        feed.starved |= count < (data == feed.own_buffer ? 1 : size);
        return count;
    }
    static void skip(void* user, int size) {
        Feed& feed = *static_cast<Feed*>(user);
        feed.starved |= static_cast<std::size_t>(size) > feed.left.size();
        feed.left.remove_prefix(std::min(static_cast<std::size_t>(size), feed.left.size()));
    }
    static int at_end(void* user) {
        Feed& feed = *static_cast<Feed*>(user);
        ++feed.sought;
        return feed.left.empty() ? 1 : 0;
    }
};

/// The rows of an image that stb has decoded, and that `pixels` owns.
ConstRows decode(const InputFile& file, Feed& feed, const Extent& extent, StbPixels& pixels) {
    const stbi_io_callbacks calls{Feed::read, Feed::skip, Feed::at_end};
    Extent found = extent;
    int stored_channels = 0;
    const auto load = [&](auto function) -> void* {
        return function(&calls, &feed, &found.width, &found.height, &stored_channels,
                        extent.format.channels);
    };
    pixels.reset(extent.format.sample == Sample::u16 ? load(stbi_load_16_from_callbacks)
                                                     : load(stbi_load_from_callbacks));
    if (feed.starved)
        file.fail_truncated();
    if (!pixels && stbi_failure_reason() && stbi_failure_reason() == std::string("Out of memory"))
        file.fail("there is not enough memory to decode it");
    if (!pixels || found != extent)
        file.fail("its image data is damaged, or is coded in a way that stb cannot decode");
    return {static_cast<std::uint8_t*>(pixels.get()), extent.row_bytes(), extent.row_bytes(),
            extent.height};
}

/// The most bytes that stb may pass in a sound JPEG: the first of the marker behind each scan, and
/// the zeros with which some cameras pad the last.
std::size_t innocent_bytes(std::string_view jpeg) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = jpeg.find('\xFF', at + 1)) < jpeg.size() - 1;) {
        if (jpeg[at + 1] == '\xDA')
            ++count;
        else if (jpeg[at + 1] == '\xD9')
            count += at - 1 - jpeg.find_last_not_of('\0', at - 1);
    }
    return count;
}

/// The file, and all that stb holds at once.
std::size_t decoding_memory(InputFile& file, const Extent& extent) {
    // A PNG's data is joined in a buffer that doubles. It is inflated into another, from which an
    // interlaced image is made pass by pass.
    if (file.head().starts_with(png_signature))
        return 3 * file.size() + 4 * (extent.row_bytes() + 4) * extent.height;
    // A JPEG has up to four planes of whole blocks, and if progressive their coefficients too.
    const std::size_t padded =
        round_up<std::size_t>(extent.width, 32) * round_up(extent.height, 32);
    return file.size() + padded * (extent.format.channels == 1 ? 4 : 15);
}

class StbReader : public WholeImageReader {
public:
    StbReader(InputFile& file, const Extent& extent, Metadata metadata) : file_(file) {
        extent_ = extent;
        metadata_ = std::move(metadata);
        memory_ = decoding_memory(file, extent);
    }

private:
    ConstRows decode() override {
        if (std::max<std::uint64_t>(file_.size(), extent_.pixels() * extent_.format.pixel_bytes()) >
            INT_MAX)
            file_.fail("images of this format are limited to 2 GiB");
        const std::string bytes = file_.bytes_at(0, file_.size());
        Feed feed{bytes};
        const ConstRows rows = clfilter::decode(file_, feed, extent_, pixels_);
        if (feed.sought > 0 && feed.sought > innocent_bytes(bytes))
            metadata_.losses.push_back({Loss::Kind::damage, "stray bytes follow a scan"});
        return rows;
    }

    void release() override { pixels_.reset(); }

    InputFile& file_;
    StbPixels pixels_{nullptr, stbi_image_free};
};

enum class Encoding { png, jpeg, tga };

/// Encodes into memory, since stb does not notice a failed write.
template <Encoding encoding>
class StbWriter : public RowWriter {
public:
    StbWriter(AtomicFile& file, const Page& page, const WriteOptions& options)
        : file_(file), metadata_(page.metadata),
          quality_(options.quality.value_or(options.in_place ? finest_quality
                                                             : WriteOptions::usual_quality)),
          image_(within_reach(file, page.extent)), sink_(image_.rows()) {}

    void write(ConstRows rows) override { sink_.write(rows); }

    void finish() override {
        std::string bytes;
        if (encode(bytes) == 0)
            file_.fail("out of memory");
        image_ = {};
        if constexpr (encoding == Encoding::jpeg) { // Ours stands in for stb's own JFIF segment.
            file_.write(jpeg_preamble(metadata_));
            file_.write(std::string_view(bytes).substr(4 + big_endian(bytes, 4, 2)));
            file_.write(jpeg_trailer(metadata_));
        } else {
            file_.write(bytes);
        }
    }

private:
    /// stb counts bytes in an int, and its PNG buffer grows by doubling.
    static Extent within_reach(const AtomicFile& file, const Extent& extent) {
        if (extent.pixels() * 4 > INT_MAX / 2)
            file.fail("this format is limited to 268 megapixels");
        return extent;
    }

    int encode(std::string& bytes) const {
        const auto append = [](void* to, void* data, int size) {
            static_cast<std::string*>(to)->append(static_cast<char*>(data), size);
        };
        const auto run = [&](auto function, auto... extra) {
            return function(append, &bytes, image_.width(), image_.height(),
                            image_.format().channels, image_.bytes().data(), extra...);
        };
        if constexpr (encoding == Encoding::png)
            return run(stbi_write_png_to_func, 0);
        else if constexpr (encoding == Encoding::jpeg)
            return run(stbi_write_jpg_to_func, quality_);
        else
            return run(stbi_write_tga_to_func);
    }

    /// stb takes no tables, and this is no coarser than any file's own.
    static constexpr int finest_quality = 100;

    AtomicFile& file_;
    Metadata metadata_;
    int quality_;
    Image image_;
    MemorySink sink_;
};

/// The image takes up to 4 bytes a pixel. Noise makes the file a little larger than that, in a
/// buffer that doubles, and a PNG's filtered rows stand between the two.
template <Encoding encoding>
std::size_t writer_pixel_bytes(const Metadata& /*metadata*/, const WriteOptions& /*options*/) {
    return encoding == Encoding::png ? 20 : encoding == Encoding::jpeg ? 16 : 14;
}

PixelFormat eight_bits(PixelFormat format) {
    return {format.channels, Sample::u8};
}

std::unique_ptr<RowReader> jpeg_reader(InputFile& file, const ReadOptions& options) {
    JpegHeader header = read_jpeg_header(file, options.limits);
    return open_with_stb(file, header.extent, std::move(header.metadata));
}

} // namespace

std::unique_ptr<RowReader> open_with_stb(InputFile& file, const Extent& extent, Metadata metadata) {
    return std::make_unique<StbReader>(file, extent, std::move(metadata));
}

Image decode_with_stb(const InputFile& file, std::string_view bytes, const Extent& extent) {
    StbPixels pixels(nullptr, stbi_image_free);
    Feed feed{bytes};
    const ConstRows rows = decode(file, feed, extent, pixels);
    Image image(extent);
    copy_rows(rows, image.rows());
    return image;
}

FileFormat stb_png() {
    return {.name = "PNG",
            .extensions = {"png", "apng"},
            .recognizes = [](std::string_view head) { return head.starts_with("\x89PNG"); },
            .reader = open_png_with_stb,
            .writer = make_writer<StbWriter<Encoding::png>>,
            .stores = eight_bits,
            .writer_pixel_bytes = writer_pixel_bytes<Encoding::png>,
            .writer_memory =
                [](const Extent&, const WriteOptions&) {
                    return 8 * mebibyte; // The compressor's table of matches.
                }};
}

FileFormat stb_jpeg() {
    return {.name = "JPEG",
            .extensions = {"jpg", "jpeg", "jpe", "jfif"},
            .recognizes = [](std::string_view head) { return head.starts_with("\xFF\xD8\xFF"); },
            .reader = jpeg_reader,
            .writer = make_writer<StbWriter<Encoding::jpeg>>,
            .stores =
                [](PixelFormat format) {
                    return PixelFormat{format.colours(), Sample::u8};
                },
            .longest_side = 65500,
            .holds_profile = true,
            .holds = {.own = HeldMetadata::Own::jpeg_segments,
                      .exif_and_xmp = true,
                      .iptc = true,
                      .comments = true,
                      .density = true},
            .takes_quality = true,
            .writer_pixel_bytes = writer_pixel_bytes<Encoding::jpeg>,
            .copier = [](InputFile& file, const Metadata&, AtomicFile& to,
                         const WriteOptions& options) { return copy_jpeg(file, to, options); }};
}

FileFormat stb_tga() {
    return {.name = "TGA",
            .extensions = {"tga"},
            .writer = make_writer<StbWriter<Encoding::tga>>,
            .stores = eight_bits,
            .longest_side = 65535,
            .writer_pixel_bytes = writer_pixel_bytes<Encoding::tga>};
}

} // namespace clfilter
