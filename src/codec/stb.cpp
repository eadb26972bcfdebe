#include "codec/stb.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "image/convert.hpp"
#include "image/image.hpp"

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
    static int at_end(void* user) { return static_cast<Feed*>(user)->left.empty() ? 1 : 0; }
};

/// Some versions of stb leave 16-bit PNM samples big-endian.
bool stb_leaves_pnm_big_endian() {
    constexpr std::string_view probe = "P5 1 1 65535 \x01\x02";
    int unused = 0;
    const StbPixels pixel(stbi_load_16_from_memory(reinterpret_cast<const stbi_uc*>(probe.data()),
                                                   probe.size(), &unused, &unused, &unused, 0),
                          stbi_image_free);
    return pixel && *static_cast<const std::uint16_t*>(pixel.get()) != 0x0102;
}

class StbReader : public RowReader {
public:
    explicit StbReader(InputFile& file) {
        const std::string bytes = read_whole(file);
        const bool deep = stbi_is_16_bit_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                                                     static_cast<int>(bytes.size())) != 0;
        Feed feed{bytes};
        const stbi_io_callbacks calls{Feed::read, Feed::skip, Feed::at_end};
        const auto load = [&](auto function) -> void* {
            return function(&calls, &feed, &extent_.width, &extent_.height,
                            &extent_.format.channels, 0);
        };
        pixels_.reset(deep ? load(stbi_load_16_from_callbacks) : load(stbi_load_from_callbacks));
        if (feed.starved)
            file.fail_truncated();
        if (!pixels_)
            file.fail(stbi_failure_reason() ? stbi_failure_reason() : "damaged image data");
        extent_.format.depth = deep ? 16 : 8;
        const Rows rows{static_cast<std::uint8_t*>(pixels_.get()), extent_.row_bytes(),
                        extent_.row_bytes(), extent_.height};
        if (deep && bytes[0] == 'P' && stb_leaves_pnm_big_endian())
            swap_big_endian({rows.data, rows.pitch * static_cast<std::size_t>(rows.count)});
        source_ = MemorySource(rows);
    }

    void read(Rows rows) override { source_.read(rows); }

private:
    static std::string read_whole(InputFile& file) {
        constexpr std::size_t step = 256 * kibibyte;
        std::string bytes;
        for (std::size_t count = step; count == step;) {
            const std::size_t size = bytes.size();
            if (size > INT_MAX - step)
                file.fail("files of this format are limited to 2 GiB");
            bytes.resize(size + step);
            count = file.read(&bytes[size], step);
            bytes.resize(size + count);
        }
        return bytes;
    }

    StbPixels pixels_{nullptr, stbi_image_free};
    MemorySource source_{{}};
};

enum class Encoding { png, jpeg, bmp, tga };

/// Encodes into memory, since stb does not notice a failed write.
class StbWriter : public RowWriter {
public:
    StbWriter(Encoding encoding, AtomicFile& file, const Extent& extent,
              const WriteOptions& options)
        : encoding_(encoding), file_(file), options_(options), image_(within_reach(file, extent)),
          sink_(image_.rows()) {}

    void write(ConstRows rows) override { sink_.write(rows); }

    void finish() override {
        std::string bytes;
        if (encode(bytes) == 0)
            throw Error(Fault::file, "{}: cannot write: out of memory", printable(file_.path()));
        file_.write(bytes.data(), bytes.size());
    }

private:
    /// stb counts bytes in an int, and its PNG buffer grows by doubling.
    static const Extent& within_reach(const AtomicFile& file, const Extent& extent) {
        if (extent.pixels() * 4 > INT_MAX / 2)
            throw Error(Fault::file,
                        "{}: cannot write {}: this format is limited to 268 megapixels",
                        printable(file.path()), extent.name());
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
        switch (encoding_) {
        case Encoding::png:
            return run(stbi_write_png_to_func, 0);
        case Encoding::jpeg:
            return run(stbi_write_jpg_to_func, options_.quality);
        case Encoding::bmp:
            return run(stbi_write_bmp_to_func);
        case Encoding::tga:
            return run(stbi_write_tga_to_func);
        }
        return 0;
    }

    Encoding encoding_;
    AtomicFile& file_;
    WriteOptions options_;
    Image image_;
    MemorySink sink_;
};

std::unique_ptr<RowReader> reader(InputFile& file) {
    return std::make_unique<StbReader>(file);
}

template <Encoding encoding>
std::unique_ptr<RowWriter> writer(AtomicFile& file, const Extent& extent,
                                  const WriteOptions& options) {
    return std::make_unique<StbWriter>(encoding, file, extent, options);
}

PixelFormat eight_bits(PixelFormat format) {
    return {format.channels, 8};
}

bool is_tga(std::string_view head) {
    constexpr std::size_t header_size = 18;
    const auto byte_in = [&](std::size_t at, std::initializer_list<int> values) {
        return std::find(values.begin(), values.end(), head[at]) != values.end();
    };
    return head.size() >= header_size && byte_in(1, {0, 1}) && byte_in(2, {1, 2, 3, 9, 10, 11}) &&
           byte_in(16, {8, 15, 16, 24, 32});
}

} // namespace

FileFormat stb_png() {
    return {.name = "PNG",
            .extensions = {"png"},
            .recognizes = [](std::string_view head) { return head.starts_with("\x89PNG"); },
            .reader = reader,
            .writer = writer<Encoding::png>,
            .stores = eight_bits};
}

FileFormat stb_jpeg() {
    return {.name = "JPEG",
            .extensions = {"jpg", "jpeg"},
            .recognizes = [](std::string_view head) { return head.starts_with("\xFF\xD8\xFF"); },
            .reader = reader,
            .writer = writer<Encoding::jpeg>,
            .stores =
                [](PixelFormat format) {
                    return PixelFormat{format.colours(), 8};
                },
            .longest_side = 65500};
}

FileFormat stb_bmp() {
    return {.name = "BMP",
            .extensions = {"bmp"},
            .recognizes = [](std::string_view head) { return head.starts_with("BM"); },
            .reader = reader,
            .writer = writer<Encoding::bmp>,
            // stb keeps a BMP's alpha only beside three colours.
            .stores =
                [](PixelFormat format) {
                    return PixelFormat{format.has_alpha() ? 4 : format.channels, 8};
                }};
}

FileFormat stb_gif() {
    return {.name = "GIF",
            .extensions = {"gif"},
            .recognizes = [](std::string_view head) { return head.starts_with("GIF8"); },
            .reader = reader};
}

FileFormat stb_pnm() {
    return {
        .name = "PNM",
        .extensions = {"pnm", "pgm", "ppm"},
        .recognizes =
            [](std::string_view head) { return head.starts_with("P5") || head.starts_with("P6"); },
        .reader = reader};
}

FileFormat stb_tga() {
    return {.name = "TGA",
            .extensions = {"tga"},
            .recognizes = is_tga,
            .reader = reader,
            .writer = writer<Encoding::tga>,
            .stores = eight_bits,
            .longest_side = 65535};
}

} // namespace clfilter
