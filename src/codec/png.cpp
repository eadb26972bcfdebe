#include "codec/png.hpp"

#include "base/text.hpp"
#include "codec/error_trap.hpp"
#include "image/image.hpp"

#include <png.h>

#include <bit>

namespace clfilter {
namespace {

constexpr bool little_endian = std::endian::native == std::endian::little;

void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

class PngReader : public RowReader {
public:
    explicit PngReader(InputFile& file) : file_(file) {
        trap_.run([&] {
            state_.png =
                png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, ignore_warning);
            state_.info = png_create_info_struct(state_.png);
            if (!state_.info)
                throw std::bad_alloc();
            read_header(state_.png, state_.info);
        });
    }

    void read(Rows rows) override {
        if (passes_ == 1) {
            decode(rows);
            return;
        }
        if (rows_done_ == 0) {
            interlaced_ = Image(extent_);
            decode(interlaced_.rows());
            interlaced_rows_ = MemorySource(interlaced_.rows());
        }
        interlaced_rows_.read(rows);
    }

private:
    struct State {
        png_structp png = nullptr;
        png_infop info = nullptr;
        ~State() { png_destroy_read_struct(&png, &info, nullptr); }
    };

    void read_header(png_structp png, png_infop info) {
        png_set_read_fn(png, this, on_read);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_read_info(png, info);
        extent_.width = static_cast<int>(png_get_image_width(png, info));
        extent_.height = static_cast<int>(png_get_image_height(png, info));
        if (extent_.width > longest_side)
            return; // It will be refused; libpng need not allocate its rows first.
        png_set_expand(png);
        if (little_endian)
            png_set_swap(png);
        passes_ = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        extent_.format = {png_get_channels(png, info), png_get_bit_depth(png, info)};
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
        self.trap_.callback([&] {
            if (self.file_.read(data, size) < size)
                self.file_.fail_truncated();
        });
    }

    static void on_error(png_structp png, png_const_charp message) {
        auto& self = *static_cast<PngReader*>(png_get_error_ptr(png));
        self.trap_.callback([&] { self.file_.fail(fmt::format("damaged PNG: {}", message)); });
    }

    InputFile& file_;
    ErrorTrap trap_;
    State state_;
    int passes_ = 1;
    int rows_done_ = 0;
    Image interlaced_;
    MemorySource interlaced_rows_{{}};
};

class PngWriter : public RowWriter {
public:
    PngWriter(AtomicFile& file, const Extent& extent) : file_(file) {
        trap_.run([&] {
            state_.png =
                png_create_write_struct(PNG_LIBPNG_VER_STRING, this, on_error, ignore_warning);
            state_.info = png_create_info_struct(state_.png);
            if (!state_.info)
                throw std::bad_alloc();
            const PixelFormat format = extent.format;
            png_set_write_fn(state_.png, this, on_write, [](png_structp) {});
            png_set_IHDR(state_.png, state_.info, extent.width, extent.height, format.depth,
                         (format.colours() == 3 ? PNG_COLOR_MASK_COLOR : 0) |
                             (format.has_alpha() ? PNG_COLOR_MASK_ALPHA : 0),
                         PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
            png_write_info(state_.png, state_.info);
            if (little_endian)
                png_set_swap(state_.png);
        });
    }

    void write(ConstRows rows) override {
        trap_.run([&] {
            for (int y = 0; y < rows.count; ++y)
                png_write_row(state_.png, rows[y].data());
        });
    }

    void finish() override {
        trap_.run([&] { png_write_end(state_.png, nullptr); });
    }

private:
    struct State {
        png_structp png = nullptr;
        png_infop info = nullptr;
        ~State() { png_destroy_write_struct(&png, &info); }
    };

    static void on_write(png_structp png, png_bytep data, png_size_t size) {
        auto& self = *static_cast<PngWriter*>(png_get_io_ptr(png));
        self.trap_.callback([&] { self.file_.write(data, size); });
    }

    static void on_error(png_structp png, png_const_charp message) {
        auto& self = *static_cast<PngWriter*>(png_get_error_ptr(png));
        self.trap_.callback([&] {
            throw Error(Fault::file, "{}: cannot write: {}", printable(self.file_.path()), message);
        });
    }

    AtomicFile& file_;
    ErrorTrap trap_;
    State state_;
};

} // namespace

FileFormat streaming_png(FileFormat format) {
    format.reader = [](InputFile& file) -> std::unique_ptr<RowReader> {
        return std::make_unique<PngReader>(file);
    };
    format.writer = [](AtomicFile& file, const Extent& extent,
                       const WriteOptions&) -> std::unique_ptr<RowWriter> {
        return std::make_unique<PngWriter>(file, extent);
    };
    format.stores = [](PixelFormat any) { return any; };
    return format;
}

} // namespace clfilter
