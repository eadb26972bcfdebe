#include "codec/jpeg/compressor.hpp"

#include "base/bytes.hpp"

#include <jerror.h>

#include <utility>

namespace clfilter::libjpeg {

Compressor::Compressor(const Extent& extent, const Settings& settings, Write write)
    : write_(std::move(write)) {
    info_.err = jpeg_std_error(&errors_);
    info_.client_data = this;
    errors_.error_exit = [](j_common_ptr info) {
        coder_of<Compressor>(info).trap_.callback([&] {
            if (info->err->msg_code == JERR_OUT_OF_MEMORY)
                throw std::bad_alloc();
            throw std::logic_error("libjpeg refuses its settings: " + last_message(info));
        });
    };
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
        configure(extent, settings);
    });
}

void Compressor::configure(const Extent& extent, const Settings& settings) {
    const WriteOptions& options = settings.options;
    info_.image_width = static_cast<JDIMENSION>(extent.width);
    info_.image_height = static_cast<JDIMENSION>(extent.height);
    info_.input_components = extent.format.channels;
    info_.in_color_space = extent.format.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&info_);
    jpeg_set_quality(&info_, options.quality.value_or(WriteOptions::usual_quality), TRUE);
    info_.write_JFIF_header = FALSE;
    info_.optimize_coding = options.fits_tables || options.progressive ? TRUE : FALSE;
    info_.restart_interval = options.restart_interval;
    if (const auto& factors = settings.subsampling; factors && extent.format.channels == 3) {
        info_.comp_info[0].h_samp_factor = (*factors)[0];
        info_.comp_info[0].v_samp_factor = (*factors)[1];
    }
    if (options.progressive)
        jpeg_simple_progression(&info_);
}

std::optional<JpegCoding> Compressor::coding() const {
    return info_.optimize_coding != 0 ? std::nullopt : coding_of(info_);
}

void Compressor::write_headers() {
    trap_.run([&] {
        jpeg_start_compress(&info_, TRUE);
        // libjpeg writes its tables and headers when it is first given rows, even none.
        jpeg_write_scanlines(&info_, nullptr, 0);
        destination_.term_destination(&info_);
    });
}

void Compressor::write(ConstRows rows) {
    trap_.run([&] {
        if (!destination_.next_output_byte)
            jpeg_start_compress(&info_, TRUE);
        for (int y = 0; y < rows.count; ++y) {
            auto* row = const_cast<JSAMPROW>(rows[y].data()); // libjpeg only reads it.
            jpeg_write_scanlines(&info_, &row, 1);
        }
    });
}

void Compressor::finish() {
    trap_.run([&] { jpeg_finish_compress(&info_); });
}

void Compressor::flush(j_compress_ptr info, std::size_t size) {
    auto& self = coder_of<Compressor>(info);
    const std::size_t skipped = size == 0 ? 0 : std::exchange(self.skipped_, 0);
    self.trap_.callback(
        [&] { self.write_(text_of(self.buffer_).substr(skipped, size - skipped)); });
    self.destination_.next_output_byte = self.buffer_.data();
    self.destination_.free_in_buffer = buffer_size;
}

} // namespace clfilter::libjpeg
