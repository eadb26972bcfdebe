#include "codec/jpeg.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/error_trap.hpp"

#include <cstdio> // jpeglib.h needs FILE.

#include <jpeglib.h>

#include <jerror.h>

#include <array>

namespace clfilter {
namespace {

constexpr std::size_t buffer_size = 64 * kibibyte;

/// libjpeg's state for one image, released even if a constructor throws.
template <typename Info>
struct State : Info {
    State() : Info{} {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<Info*>(this))); }
};

template <typename Coder, typename Info>
Coder& coder_of(Info* info) {
    return *static_cast<Coder*>(info->client_data);
}

std::string last_message(j_common_ptr info) {
    std::array<char, JMSG_LENGTH_MAX> text{};
    info->err->format_message(info, text.data());
    return text.data();
}

/// libjpeg only warns of damaged image data, and goes on with grey. These are its other warnings,
/// which ordinary cameras and editors cause.
bool is_harmless(int warning) {
    return warning == JWRN_EXTRANEOUS_DATA || warning == JWRN_JFIF_MAJOR ||
           warning == JWRN_ADOBE_XFORM || warning == JWRN_NOT_SEQUENTIAL;
}

class JpegReader : public RowReader {
public:
    explicit JpegReader(InputFile& file) : file_(file) {
        info_.err = jpeg_std_error(&errors_);
        info_.client_data = this;
        errors_.error_exit = on_error;
        errors_.emit_message = [](j_common_ptr info, int level) {
            if (level < 0 && !is_harmless(info->err->msg_code))
                on_error(info);
        };
        source_.init_source = source_.term_source = [](j_decompress_ptr) {};
        source_.fill_input_buffer = on_empty;
        source_.skip_input_data = on_skip;
        source_.resync_to_restart = jpeg_resync_to_restart;
        trap_.run([&] {
            jpeg_create_decompress(&info_);
            info_.src = &source_;
            jpeg_read_header(&info_, TRUE);
        });
        if (info_.out_color_space != JCS_GRAYSCALE && info_.out_color_space != JCS_RGB)
            file.fail("only grey and RGB JPEG files are supported, and this one is neither");
        extent_ = {static_cast<int>(info_.image_width),
                   static_cast<int>(info_.image_height),
                   {info_.num_components, 8}};
    }

    void read(Rows rows) override {
        trap_.run([&] {
            if (info_.output_scanline == 0)
                jpeg_start_decompress(&info_);
            for (int y = 0; y < rows.count; ++y) {
                JSAMPROW row = rows[y].data();
                jpeg_read_scanlines(&info_, &row, 1);
            }
            if (info_.output_scanline == info_.output_height)
                jpeg_finish_decompress(&info_);
        });
    }

private:
    static boolean on_empty(j_decompress_ptr info) {
        auto& self = coder_of<JpegReader>(info);
        self.trap_.callback([&] {
            self.source_.next_input_byte = self.buffer_.data();
            self.source_.bytes_in_buffer = self.file_.read(self.buffer_.data(), buffer_size);
            if (self.source_.bytes_in_buffer == 0)
                self.file_.fail_truncated();
        });
        return TRUE;
    }

    static void on_skip(j_decompress_ptr info, long count) {
        jpeg_source_mgr& source = *info->src;
        auto left = static_cast<std::size_t>(std::max(count, 0L));
        while (left > source.bytes_in_buffer) {
            left -= source.bytes_in_buffer;
            on_empty(info);
        }
        source.next_input_byte += left;
        source.bytes_in_buffer -= left;
    }

    static void on_error(j_common_ptr info) {
        auto& self = coder_of<JpegReader>(info);
        self.trap_.callback([&] { self.file_.fail(last_message(info)); });
    }

    InputFile& file_;
    ErrorTrap trap_;
    jpeg_error_mgr errors_{};
    jpeg_source_mgr source_{};
    State<jpeg_decompress_struct> info_;
    std::array<JOCTET, buffer_size> buffer_{};
};

class JpegWriter : public RowWriter {
public:
    JpegWriter(AtomicFile& file, const Extent& extent, const WriteOptions& options) : file_(file) {
        info_.err = jpeg_std_error(&errors_);
        info_.client_data = this;
        errors_.error_exit = on_error;
        errors_.output_message = [](j_common_ptr) {};
        destination_.init_destination = [](j_compress_ptr info) { flush(info, 0); };
        destination_.empty_output_buffer = [](j_compress_ptr info) -> boolean {
            flush(info, buffer_size);
            return TRUE;
        };
        destination_.term_destination = [](j_compress_ptr info) {
            flush(info, buffer_size - info->dest->free_in_buffer);
        };
        trap_.run([&] {
            jpeg_create_compress(&info_);
            info_.dest = &destination_;
            info_.image_width = static_cast<JDIMENSION>(extent.width);
            info_.image_height = static_cast<JDIMENSION>(extent.height);
            info_.input_components = extent.format.channels;
            info_.in_color_space = extent.format.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
            jpeg_set_defaults(&info_);
            jpeg_set_quality(&info_, options.quality, TRUE);
            jpeg_start_compress(&info_, TRUE);
        });
    }

    void write(ConstRows rows) override {
        trap_.run([&] {
            for (int y = 0; y < rows.count; ++y) {
                auto* row = const_cast<JSAMPROW>(rows[y].data()); // libjpeg only reads it.
                jpeg_write_scanlines(&info_, &row, 1);
            }
        });
    }

    void finish() override {
        trap_.run([&] { jpeg_finish_compress(&info_); });
    }

private:
    static void flush(j_compress_ptr info, std::size_t size) {
        auto& self = coder_of<JpegWriter>(info);
        self.trap_.callback([&] { self.file_.write(self.buffer_.data(), size); });
        self.destination_.next_output_byte = self.buffer_.data();
        self.destination_.free_in_buffer = buffer_size;
    }

    static void on_error(j_common_ptr info) {
        auto& self = coder_of<JpegWriter>(info);
        self.trap_.callback([&] {
            throw Error(Fault::file, "{}: cannot write: {}", printable(self.file_.path()),
                        last_message(info));
        });
    }

    AtomicFile& file_;
    ErrorTrap trap_;
    jpeg_error_mgr errors_{};
    jpeg_destination_mgr destination_{};
    State<jpeg_compress_struct> info_;
    std::array<JOCTET, buffer_size> buffer_{};
};

} // namespace

FileFormat streaming_jpeg(FileFormat format) {
    format.reader = [](InputFile& file) -> std::unique_ptr<RowReader> {
        return std::make_unique<JpegReader>(file);
    };
    format.writer = [](AtomicFile& file, const Extent& extent,
                       const WriteOptions& options) -> std::unique_ptr<RowWriter> {
        return std::make_unique<JpegWriter>(file, extent, options);
    };
    return format;
}

} // namespace clfilter
