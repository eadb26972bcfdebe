#include "codec/jpeg/compressor.hpp"

#include "base/bytes.hpp"

#include <jerror.h>

#include <utility>

namespace clfilter::libjpeg {

Compressor::Settings::Settings(const WriteOptions& options, const Metadata& source)
    : quality(options.quality.value_or(WriteOptions::usual_quality)),
      subsampling(options.subsampling_for(source)),
      is_progressive(options.progressive || (options.in_place && source.progressive)),
      fits_tables(options.fits_tables || is_progressive),
      restart_interval(options.restart_interval) {
    if (options.keeps_coding())
        steps = source.jpeg_steps;
    // A turned picture has across what it had down.
    for (JpegSteps& table : steps)
        for (int row = 0; row < DCTSIZE && source.placement.swaps_axes(); ++row)
            for (int column = 0; column < row; ++column)
                std::swap(table.at(DCTSIZE * row + column), table.at(DCTSIZE * column + row));
}

Compressor::Compressor(const Extent& extent, const Settings& settings, Write write)
    : Compressor(std::move(write)) {
    trap_.run([&] { configure(extent, settings); });
}

Compressor::Compressor(jpeg_decompress_struct& source, bool is_progressive, Write write)
    : Compressor(std::move(write)) {
    trap_.run([&] {
        jpeg_copy_critical_parameters(&source, &info_);
        info_.write_JFIF_header = info_.write_Adobe_marker = FALSE;
        info_.optimize_coding = TRUE;
        if (is_progressive)
            jpeg_simple_progression(&info_);
    });
}

Compressor::Compressor(Write write) : write_(std::move(write)) {
    info_.err = jpeg_std_error(&errors_);
    info_.client_data = this;
    errors_.error_exit = [](j_common_ptr info) {
        coder_of<Compressor>(info).trap_.callback([&] {
            if (info->err->msg_code == JERR_OUT_OF_MEMORY)
                throw std::bad_alloc();
            throw Refusal("libjpeg refuses: " + last_message(info));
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
    });
}

void Compressor::configure(const Extent& extent, const Settings& settings) {
    info_.image_width = static_cast<JDIMENSION>(extent.width);
    info_.image_height = static_cast<JDIMENSION>(extent.height);
    info_.input_components = extent.format.channels;
    info_.in_color_space = extent.format.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&info_);
    jpeg_set_quality(&info_, settings.quality, TRUE);
    for (int c = 0; c < info_.num_components && !settings.steps.empty(); ++c) {
        const JpegSteps& own = settings.steps[std::min<std::size_t>(c, settings.steps.size() - 1)];
        const auto table =
            static_cast<int>(std::ranges::find(settings.steps, own) - settings.steps.begin());
        std::array<unsigned, DCTSIZE2> steps{};
        std::ranges::copy(own, steps.begin());
        jpeg_add_quant_table(&info_, table, steps.data(), 100, TRUE);
        info_.comp_info[c].quant_tbl_no = table;
    }
    info_.write_JFIF_header = FALSE;
    info_.optimize_coding = settings.fits_tables ? TRUE : FALSE;
    info_.restart_interval = settings.restart_interval;
    if (extent.format.channels == 3) {
        info_.comp_info[0].h_samp_factor = settings.subsampling[0];
        info_.comp_info[0].v_samp_factor = settings.subsampling[1];
    }
    if (settings.is_progressive)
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

void Compressor::write_coefficients(jvirt_barray_ptr* blocks) {
    trap_.run([&] { jpeg_write_coefficients(&info_, blocks); });
    finish();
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
