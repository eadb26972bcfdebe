#include "base/text.hpp"
#include "codec/error_trap.hpp"
#include "codec/metadata_size.hpp"
#include "codec/png/animation.hpp"
#include "codec/png/metadata.hpp"
#include "codec/png/png.hpp"

#include <png.h>

#include <bit>

namespace clfilter {
namespace {

std::string plain_cause(std::string_view message) {
    if (contains(message, "incorrect data check") || contains(message, "ADLER32"))
        return "the checksum of its pixels is wrong";
    if (message.ends_with(": CRC error"))
        return fmt::format("the checksum of its {} chunk is wrong", message.substr(0, 4));
    return std::string(message);
}

/// For any still image, through libpng.
class PngReader : public RowReader {
public:
    PngReader(InputFile& file, const PngHeader& header, Metadata metadata, bool are_labels)
        : file_(file), cursor_(file) {
        metadata_ = std::move(metadata);
        start(true);
        memory_ = extent_.row_bytes() * (header.interlaced ? extent_.height + 2 : 2);
        const int highest = header.stored_depth < 8 ? (1 << header.stored_depth) - 1 : 0;
        if (header.colour_type == PNG_COLOR_TYPE_PALETTE)
            take_palette(codes_.emplace(Codes{.highest = highest}));
        else if (are_labels && clear_grey_ && header.colour_type == 0 && header.stored_depth <= 8)
            take_greys(codes_.emplace(Codes{.highest = highest}));
        else if (highest > 0 && extent_.format.channels == 1)
            codes_ = {.highest = highest};
    }

    void give_codes() override { start(false); }

    void read(Rows rows) override {
        if (passes_ == 1) {
            decode(rows);
            return;
        }
        if (rows_done_ == 0) {
            interlaced_ = Image(extent_);
            decode(interlaced_.rows());
        }
        copy_rows(interlaced_.rows().slice(rows_given_, rows.count), rows);
        rows_given_ += rows.count;
        if (rows_given_ == extent_.height)
            interlaced_ = {};
    }

private:
    struct State {
        png_structp png = nullptr;
        png_infop info = nullptr;
        ~State() { png_destroy_read_struct(&png, &info, nullptr); }
    };

    void start(bool expands) {
        png_destroy_read_struct(&state_.png, &state_.info, nullptr);
        cursor_ = Cursor(file_);
        trap_.run([&] {
            state_.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
            state_.info = png_create_info_struct(state_.png);
            if (!state_.info)
                throw std::bad_alloc();
            read_header(state_.png, state_.info, expands);
        });
    }

    void take_palette(Codes& codes) const {
        for (std::size_t i = 0; i < colours_.size(); ++i)
            codes.add_colour(colours_[i].red, colours_[i].green, colours_[i].blue,
                             i < alphas_.size() ? alphas_[i] : 255);
    }

    /// A grey that is transparent is still a class.
    void take_greys(Codes& codes) const {
        for (int grey = 0; grey <= codes.white(); ++grey) {
            const int level = grey * 255 / codes.white();
            codes.add_colour(level, level, level, grey == clear_grey_ ? 0 : 255);
        }
    }

    /// Expanding the pixels makes libpng forget the palette's transparency.
    void note_palette(png_structp png, png_infop info) {
        png_colorp colours = nullptr;
        png_bytep alphas = nullptr;
        png_color_16p key = nullptr;
        int count = 0;
        if (png_get_PLTE(png, info, &colours, &count) != 0)
            colours_.assign(colours, colours + count);
        if (png_get_tRNS(png, info, &alphas, &count, &key) != 0 && alphas)
            alphas_.assign(alphas, alphas + count);
        if (key)
            clear_grey_ = key->gray;
    }

    void read_header(png_structp png, png_infop info, bool expands) {
        png_set_read_fn(png, this, on_read);
        png_set_user_limits(png, longest_side, longest_side);
        // The metadata has been read already: this skips all of it but the transparency.
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_read_info(png, info);
        note_palette(png, info);
        (expands ? png_set_expand : png_set_packing)(png);
        if (std::endian::native == std::endian::little)
            png_set_swap(png);
        passes_ = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        extent_ = {static_cast<int>(png_get_image_width(png, info)),
                   static_cast<int>(png_get_image_height(png, info)),
                   {png_get_channels(png, info), integer_sample(png_get_bit_depth(png, info))}};
    }

    void decode(Rows rows) {
        rows_done_ += rows.count;
        trap_.run([&] {
            for (int pass = 0; pass < passes_; ++pass)
                for (int y = 0; y < rows.count; ++y)
                    png_read_row(state_.png, rows[y].data(), nullptr);
            if (rows_done_ == extent_.height)
                png_read_end(state_.png, nullptr);
        });
    }

    static void on_read(png_structp png, png_bytep data, png_size_t size) {
        auto& self = *static_cast<PngReader*>(png_get_io_ptr(png));
        self.trap_.callback([&] { self.cursor_.read(data, size); });
    }

    static void on_error(png_structp png, png_const_charp text) {
        auto& self = *static_cast<PngReader*>(png_get_error_ptr(png));
        self.trap_.callback([&] { self.file_.fail("damaged PNG: " + plain_cause(text)); });
    }

    /// libpng only warns of what it finds in the image data after the last row, as a checksum is.
    static void on_warning(png_structp png, png_const_charp text) {
        auto& self = *static_cast<PngReader*>(png_get_error_ptr(png));
        const std::string_view message = text;
        if (!message.starts_with("IDAT: ") || contains(message, "palette"))
            return;
        if (contains(message, "Too m") || contains(message, "Extra"))
            self.trap_.callback([&] { add_loss(self.metadata_, surplus_image_data()); });
        else
            on_error(png, text);
    }

    InputFile& file_;
    Cursor cursor_;
    ErrorTrap trap_;
    State state_;
    std::vector<png_color> colours_;
    std::vector<png_byte> alphas_;
    std::optional<int> clear_grey_;
    int passes_ = 1;
    int rows_done_ = 0;
    int rows_given_ = 0; ///< Of `interlaced_`.
    Image interlaced_;
};

} // namespace

std::unique_ptr<RowReader> open_png(InputFile& file, const ReadOptions& options) {
    const PngHeader header = read_png_header(file, options);
    Metadata metadata = read_png_metadata(file, header, options.limits);
    if (header.frames > 1)
        return open_png_animation(file, header, std::move(metadata));
    if (header.plain && !options.uses_libpng)
        return open_plain_png(file, header, std::move(metadata));
    return std::make_unique<PngReader>(file, header, std::move(metadata), options.codes.are_labels);
}

} // namespace clfilter
