#include "codec/heif/decoder.hpp"

#include "base/os/shared_library.hpp"
#include "base/side_by_side.hpp"
#include "base/sizes.hpp"
#include "codec/heif/builder.hpp"
#include "codec/heif/ycbcr.hpp"

#include <libheif/heif.h>

#include <atomic>

// Each version of libheif has faults of its own in what it does around its codecs. So it is given a
// file with one coded picture and nothing to do to it, and only the planes are taken.

namespace clfilter::heif {
namespace {

/// Linking to it, and to libaom, would load several video codecs at every start, which takes longer
/// than filtering a small picture.
struct Libheif : SharedLibrary {
    Libheif() : SharedLibrary("libheif.so.1") {
        // A plugin that fails to load shows later, as a codec that is missing.
        if (problem().empty())
            init(nullptr);
    }

    LIBRARY_FUNCTION(heif, init);
    LIBRARY_FUNCTION(heif, get_version);
    LIBRARY_FUNCTION(heif, get_version_number);
    LIBRARY_FUNCTION(heif, context_alloc);
    LIBRARY_FUNCTION(heif, context_free);
    LIBRARY_FUNCTION(heif, context_read_from_memory_without_copy);
    LIBRARY_FUNCTION(heif, context_get_primary_image_handle);
    LIBRARY_FUNCTION(heif, image_handle_release);
    LIBRARY_FUNCTION(heif, decode_image);
    LIBRARY_FUNCTION(heif, image_release);
    LIBRARY_FUNCTION(heif, image_get_colorspace);
    LIBRARY_FUNCTION(heif, image_get_width);
    LIBRARY_FUNCTION(heif, image_get_height);
    LIBRARY_FUNCTION(heif, image_get_bits_per_pixel_range);
    LIBRARY_FUNCTION(heif, image_get_plane_readonly);
};

const Libheif& libheif() {
    static const Libheif loaded;
    return loaded;
}

/// The codes under which libheif changes no sample. Old versions always make RGB, which under the
/// identity matrix is the planes with their chroma repeated. New ones convert all else to sRGB.
std::string codes_that_change_nothing() {
    const bool is_old = libheif().get_version_number() < LIBHEIF_MAKE_VERSION(1U, 19U, 0U);
    return "nclx" + field(1, 2) + field(13, 2) +
           field(is_old ? matrix::identity : matrix::bt601, 2) + field(0x80, 1);
}

std::string lone_picture(const Item& item, const Playable& stream) {
    const Sampling& sampling = stream.coding.sampling;
    Builder builder;
    Item lone{.id = 1, .type = item.type};
    if (item.is_hevc_or_av1()) {
        lone.properties = {{{item.type == "hvc1" ? "hvcC" : "av1C", stream.settings}, true},
                           builder.size_property(sampling.width, sampling.height),
                           builder.property("colr", codes_that_change_nothing())};
    } else {
        lone.properties = item.properties;
        std::erase_if(lone.properties, [](const Property& each) {
            return is_among(each.type, {"clap", "irot", "imir", "auxC"});
        });
    }
    builder.add(lone, stream.data);
    return builder.file((item.type == "av01" ? "avif" : "heic") + field(0, 4) + "mif1heicavif", 1);
}

/// One coded picture, in libheif's memory.
class DecodedTile {
public:
    DecodedTile(const InputFile& file, const Item& item, const Playable& stream)
        : file_(file), item_(item), sampling_(stream.coding.sampling),
          has_more_layers_(stream.has_more_layers) {
        const std::string bytes = lone_picture(item, stream);
        const std::unique_ptr<heif_context, void (*)(heif_context*)> context(heif_.context_alloc(),
                                                                             heif_.context_free);
        check(heif_.context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(),
                                                          nullptr));
        heif_image_handle* handle = nullptr;
        check(heif_.context_get_primary_image_handle(context.get(), &handle));
        const std::unique_ptr<heif_image_handle, void (*)(const heif_image_handle*)> owner(
            handle, heif_.image_handle_release);
        heif_image* image = nullptr;
        const bool as_coded = item.is_hevc_or_av1();
        const heif_error error = heif_.decode_image(
            handle, &image, as_coded ? heif_colorspace_undefined : heif_colorspace_RGB,
            as_coded ? heif_chroma_undefined : heif_chroma_444, nullptr);
        image_.reset(image);
        check(error);
    }

    /// Copies as much as fits to a pixel that begins a chroma sample.
    void copy_to(Planes& planes, int left, int top) const {
        for (int plane = 0; plane < planes.sampling().planes(); ++plane) {
            if (sampling_.bits > 8)
                copy_plane<std::uint16_t>(planes, plane, left, top);
            else
                copy_plane<std::uint8_t>(planes, plane, left, top);
        }
    }

private:
    template <typename T>
    void copy_plane(Planes& planes, int plane, int left, int top) const {
        const bool is_rgb = heif_.image_get_colorspace(image_.get()) == heif_colorspace_RGB;
        const heif_channel channel =
            (is_rgb ? std::array{heif_channel_G, heif_channel_B, heif_channel_R}
                    : std::array{heif_channel_Y, heif_channel_Cb, heif_channel_Cr})
                .at(plane);
        const int like = is_rgb ? 0 : plane;
        int pitch = 0;
        const std::uint8_t* samples = heif_.image_get_plane_readonly(image_.get(), channel, &pitch);
        if (!samples || heif_.image_get_width(image_.get(), channel) != sampling_.width_of(like) ||
            heif_.image_get_height(image_.get(), channel) != sampling_.height_of(like) ||
            heif_.image_get_bits_per_pixel_range(image_.get(), channel) != sampling_.bits)
            fail_damaged(file_, "its image data has another size than its header says");

        const int shift_x = plane > 0 ? sampling_.shift_x : 0;
        const int shift_y = plane > 0 ? sampling_.shift_y : 0;
        left >>= shift_x;
        top >>= shift_y;
        const Sampling& whole = planes.sampling();
        const int width = std::min(sampling_.width_of(plane), whole.width_of(plane) - left);
        const int height = std::min(sampling_.height_of(plane), whole.height_of(plane) - top);
        for (int y = 0; y < height; ++y) {
            const T* from = reinterpret_cast<const T*>(samples + std::ptrdiff_t{pitch} *
                                                                     (is_rgb ? y << shift_y : y));
            std::uint16_t* to = planes.row(plane, top + y) + left;
            if (is_rgb && shift_x > 0)
                for (std::ptrdiff_t x = 0; x < width; ++x)
                    to[x] = from[2 * x];
            else
                std::copy_n(from, width, to);
        }
    }

    void check(const heif_error& error) const {
        if (error.code == heif_error_Ok)
            return;
        const std::string said = printable(trim(error.message));
        const std::string library = fmt::format("the installed libheif, {},", heif_.get_version());
        if (error.subcode == heif_suberror_Security_limit_exceeded)
            file_.fail(fmt::format("it is past a limit of {} which says: {}", library, said));
        if (error.code == heif_error_Memory_allocation_error)
            file_.fail("out of memory");
        if (!item_.is_hevc_or_av1())
            file_.fail(fmt::format("{} cannot decode its coding, {}", library, quote(item_.type)));
        if (error.subcode == heif_suberror_Unsupported_codec ||
            error.code == heif_error_Plugin_loading_error)
            file_.fail(library + " has no decoder for this file",
                       item_.type == "hvc1" ? "install libheif-plugin-libde265"
                                            : "install libheif-plugin-dav1d");
        if (has_more_layers_)
            file_.fail(library + " cannot decode this HEVC stream of several layers",
                       "libde265 1.0 reads such streams, and 1.1 does not");
        if (error.code == heif_error_Unsupported_feature)
            file_.fail(fmt::format("{} cannot decode it ({})", library, said));
        fail_damaged(file_, "its image data cannot be decoded");
    }

    const Libheif& heif_ = libheif();
    const InputFile& file_;
    const Item& item_;
    Sampling sampling_;
    bool has_more_layers_;
    std::unique_ptr<heif_image, void (*)(const heif_image*)> image_{nullptr, heif_.image_release};
};

/// A download into a file of its full size leaves zeros where it broke off, and decoders make
/// pixels of them. Zeros that only pad a stream can be replaced without changing a pixel.
void check_zero_tail(const InputFile& file, const Item& item, Playable stream) {
    const auto planes_with = [&](char filler) {
        std::fill_n(stream.data.rbegin(), stream.zero_tail, filler);
        Planes planes(stream.coding.sampling);
        DecodedTile(file, item, stream).copy_to(planes, 0, 0);
        return planes;
    };
    if (planes_with('\0') != planes_with('\x5A'))
        fail_damaged(file, "the end of its image data is overwritten with zeros");
}

int workers_for(const Layout& layout, int threads) {
    return std::clamp(static_cast<int>(layout.tiles.size()), 1, std::clamp(threads, 1, 16));
}

} // namespace

void require_libheif(const InputFile& file) {
    if (const std::string& problem = libheif().problem(); !problem.empty())
        file.fail("HEIC and AVIF need libheif 1.15 or later, which cannot be loaded: " + problem,
                  "install the package libheif1");
}

Planes decode_tiles(const Container& container, const Layout& layout, int threads) {
    Planes planes(layout.sampling());
    const int count = static_cast<int>(layout.tiles.size());
    const Sampling& cell = layout.coding.sampling;
    std::atomic<int> next = 0;
    const auto work = [&] {
        for (int i = next++; i < count; i = next++) {
            const Item& item = *layout.tiles[i];
            const Playable stream = playable(container, item);
            if (const Sampling& own = stream.coding.sampling;
                own.width != cell.width || own.height != cell.height)
                container.file().fail("it changed while it was read");
            if (stream.zero_tail > 0)
                check_zero_tail(container.file(), item, stream);
            DecodedTile(container.file(), item, stream)
                .copy_to(planes, i % layout.columns * cell.width, i / layout.columns * cell.height);
        }
    };
    run_side_by_side(workers_for(layout, threads), work);
    return planes;
}

std::size_t decoding_memory(const Layout& layout, int threads) {
    std::size_t bytes = 0;
    for (const auto* list : {&layout.parts, &layout.alpha})
        for (const Layout& part : *list)
            bytes = std::max(bytes, decoding_memory(part, threads));
    if (layout.tiles.empty())
        return bytes;
    const Coding& coding = layout.coding;
    constexpr std::size_t padding = 128;
    const std::size_t frame = (coding.frame_width + padding) * (coding.frame_height + padding) * 3 *
                              (coding.sampling.bits > 8 ? 2 : 1);
    std::size_t data = 0;
    for (const Item* tile : layout.tiles)
        data = std::max<std::size_t>(data, tile->size());
    // Beside the decoder's frames: its filters' copy and tables, libheif's copy, and that as RGB.
    const std::size_t each = (coding.frames + 4) * frame + 6 * data + 4 * mebibyte;
    return std::max(bytes, 12 * mebibyte + workers_for(layout, threads) * each);
}

} // namespace clfilter::heif
