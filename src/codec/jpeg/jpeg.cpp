#include "codec/jpeg/jpeg.hpp"

#include "base/sizes.hpp"
#include "codec/error_trap.hpp"
#include "codec/jpeg/segments.hpp"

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
    JpegReader(InputFile& file, const ReadOptions& options)
        : file_(file), lenient_(options.lenient) {
        JpegHeader header = read_jpeg_header(file);
        options.limits.check_size(file.name(), header.extent);
        metadata_ = std::move(header.metadata);
        info_.err = jpeg_std_error(&errors_);
        info_.client_data = this;
        errors_.error_exit = on_error;
        errors_.emit_message = [](j_common_ptr info, int level) {
            auto& self = coder_of<JpegReader>(info);
            if (level < 0 && !is_harmless(info->err->msg_code))
                self.trap_.callback(
                    [&] { self.damaged([&] { self.file_.fail(last_message(info)); }); });
        };
        progress_.progress_monitor = on_progress;
        source_.init_source = source_.term_source = [](j_decompress_ptr) {};
        source_.fill_input_buffer = on_empty;
        source_.skip_input_data = on_skip;
        source_.resync_to_restart = jpeg_resync_to_restart;
        trap_.run([&] {
            jpeg_create_decompress(&info_);
            info_.src = &source_;
            info_.progress = &progress_;
            jpeg_read_header(&info_, TRUE);
            if (jpeg_has_multiple_scans(&info_) != 0)
                for (const auto& component : std::span(info_.comp_info, info_.num_components))
                    memory_ +=
                        sizeof(JBLOCK) * component.width_in_blocks * component.height_in_blocks;
        });
        if (info_.out_color_space == JCS_UNKNOWN)
            file.fail("only grey, RGB and CMYK JPEG files are supported, and this is none of them");
        if (info_.out_color_space == JCS_CMYK)
            inks_.resize(std::size_t{4} * info_.image_width);
        extent_ = {static_cast<int>(info_.image_width),
                   static_cast<int>(info_.image_height),
                   {std::min(info_.num_components, 3), 8}};
    }

    void read(Rows rows) override {
        trap_.run([&] {
            if (info_.output_scanline == 0)
                jpeg_start_decompress(&info_);
            for (int y = 0; y < rows.count; ++y) {
                JSAMPROW row = inks_.empty() ? rows[y].data() : inks_.data();
                jpeg_read_scanlines(&info_, &row, 1);
                if (!inks_.empty())
                    inks_to_rgb(rows[y].data());
            }
            if (info_.output_scanline == info_.output_height)
                jpeg_finish_decompress(&info_);
        });
    }

private:
    /// Files store the light that each ink lets through, as Photoshop began to, not the ink.
    void inks_to_rgb(std::uint8_t* rgb) const {
        for (std::size_t at = 0; at < inks_.size(); at += 4)
            for (std::size_t c = 0; c < 3; ++c)
                *rgb++ = static_cast<std::uint8_t>((inks_[at + c] * inks_[at + 3] + 127) / 255);
    }

    /// Calls `fail`. A lenient reader notes the Error and goes on, as libjpeg can fill any gap.
    template <typename Fail>
    void damaged(Fail fail) {
        try {
            fail();
        } catch (const Error& error) {
            if (!lenient_)
                throw Error(Fault::file, "{}; --lenient keeps what can be read", error.what());
            if (damage_.empty())
                damage_ = error.what();
        }
    }

    static boolean on_empty(j_decompress_ptr info) {
        auto& self = coder_of<JpegReader>(info);
        self.trap_.callback([&] {
            std::size_t count = self.file_.read_at(self.offset_, self.buffer_.data(), buffer_size);
            self.offset_ += count;
            if (count == 0) {
                self.damaged([&] { self.file_.fail_truncated(); });
                self.buffer_[count++] = 0xFF;
                self.buffer_[count++] = JPEG_EOI;
            }
            self.source_.next_input_byte = self.buffer_.data();
            self.source_.bytes_in_buffer = count;
        });
        return TRUE;
    }

    /// Each scan costs a pass over the image however short it is, and real files have about ten.
    static void on_progress(j_common_ptr info) {
        constexpr int most_scans = 500;
        auto& self = coder_of<JpegReader>(info);
        if (self.info_.input_scan_number > most_scans)
            self.trap_.callback(
                [&] { self.file_.fail(fmt::format("it has more than {} scans", most_scans)); });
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
    bool lenient_;
    std::uint64_t offset_ = 0;
    std::vector<JSAMPLE> inks_; ///< A row of a CMYK file.
    ErrorTrap trap_;
    jpeg_progress_mgr progress_{};
    jpeg_error_mgr errors_{};
    jpeg_source_mgr source_{};
    State<jpeg_decompress_struct> info_;
    std::array<JOCTET, buffer_size> buffer_{};
};

class JpegWriter : public RowWriter {
public:
    JpegWriter(AtomicFile& file, const Page& page, const WriteOptions& options) : file_(file) {
        const Extent& extent = page.extent;
        file.write(jpeg_preamble(page.metadata));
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
            jpeg_set_quality(&info_, options.quality.value_or(WriteOptions::usual_quality), TRUE);
            info_.write_JFIF_header = FALSE;
            if (const auto& factors = page.metadata.subsampling;
                factors && extent.format.channels == 3) {
                info_.comp_info[0].h_samp_factor = (*factors)[0];
                info_.comp_info[0].v_samp_factor = (*factors)[1];
            }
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
        const std::size_t skipped = size == 0 ? 0 : std::exchange(self.written_already_, 0);
        self.trap_.callback([&] { self.file_.write(&self.buffer_[skipped], size - skipped); });
        self.destination_.next_output_byte = self.buffer_.data();
        self.destination_.free_in_buffer = buffer_size;
    }

    static void on_error(j_common_ptr info) {
        auto& self = coder_of<JpegWriter>(info);
        self.trap_.callback([&] { self.file_.fail(last_message(info)); });
    }

    AtomicFile& file_;
    std::size_t written_already_ = 2; ///< The start-of-image marker, which the preamble has.
    ErrorTrap trap_;
    jpeg_error_mgr errors_{};
    jpeg_destination_mgr destination_{};
    State<jpeg_compress_struct> info_;
    std::array<JOCTET, buffer_size> buffer_{};
};

} // namespace

FileFormat streaming_jpeg(FileFormat format) {
    format.reader = make_reader<JpegReader>;
    format.writer = make_writer<JpegWriter>;
    format.writer_pixel_bytes = nullptr;
    return format;
}

} // namespace clfilter
