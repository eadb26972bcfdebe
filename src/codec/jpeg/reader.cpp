#include "base/controls.hpp"
#include "base/text.hpp"
#include "codec/error_trap.hpp"
#include "codec/jpeg/band_decoder.hpp"
#include "codec/jpeg/compressor.hpp"
#include "codec/jpeg/library.hpp"
#include "codec/jpeg/markers.hpp"
#include "codec/jpeg/segments.hpp"
#include "codec/trailing_data.hpp"
#include "image/colour/foreign_colours.hpp"

#include <jerror.h>

#include <algorithm>
#include <bit>

namespace clfilter::libjpeg {
namespace {

/// libjpeg only warns of damaged image data, and goes on with grey. These are its other warnings,
/// which ordinary cameras and editors cause.
bool is_harmless(int warning) {
    return warning == JWRN_JFIF_MAJOR || warning == JWRN_ADOBE_XFORM ||
           warning == JWRN_NOT_SEQUENTIAL;
}

std::string cause_of(j_common_ptr info) {
    switch (info->err->msg_code) {
    case JWRN_HIT_MARKER:
        return "damaged JPEG: its image data ends too early";
    case JWRN_MUST_RESYNC:
        return "damaged JPEG: a part of its image data is missing or out of order";
    case JWRN_HUFF_BAD_CODE:
        return "damaged JPEG: its image data cannot be decoded";
    case JERR_FRACT_SAMPLE_NOTIMPL:
        return "it is a JPEG whose colour is subsampled by a fraction, which is not supported";
    case JERR_OUT_OF_MEMORY:
        return "out of memory";
    default:
        return "damaged JPEG: " + last_message(info);
    }
}

/// A row of blocks with its neighbours, and all coefficients if there are several scans.
std::size_t memory_for(jpeg_decompress_struct& info) {
    std::size_t bytes =
        std::size_t{12} * info.max_v_samp_factor * info.image_width * info.num_components;
    if (jpeg_has_multiple_scans(&info) != 0)
        for (const auto& part : std::span(info.comp_info, info.num_components))
            bytes += (sizeof(JBLOCK) * (part.width_in_blocks + part.h_samp_factor) + 8) *
                     (part.height_in_blocks + part.v_samp_factor);
    return bytes;
}

/// Whether every coefficient of every channel has been read in full.
bool has_all_scans(const jpeg_decompress_struct& info) {
    for (int c = 0; c < info.num_components; ++c)
        if (!info.comp_info[c].quant_table ||
            (info.coef_bits && std::ranges::count(info.coef_bits[c], 0) < DCTSIZE2))
            return false;
    return true;
}

bool is_one_plain_scan(const jpeg_decompress_struct& info) {
    if (info.progressive_mode != 0 || info.arith_code != 0 ||
        info.comps_in_scan != info.num_components)
        return false;
    for (int c = 0; c < info.num_components; ++c)
        if (info.cur_comp_info[c] != &info.comp_info[c])
            return false;
    return info.jpeg_color_space == JCS_GRAYSCALE || info.jpeg_color_space == JCS_YCbCr;
}

class JpegReader : public RowReader {
public:
    JpegReader(InputFile& file, const ReadOptions& options)
        : file_(file), lenient_(options.lenient) {
        JpegHeader header = read_jpeg_header(file, options.limits);
        metadata_ = std::move(header.metadata);
        end_ = header.end;
        info_.err = jpeg_std_error(&errors_);
        info_.client_data = this;
        errors_.error_exit = on_error;
        errors_.emit_message = [](j_common_ptr info, int level) {
            auto& self = coder_of<JpegReader>(info);
            if (level < 0 && !is_harmless(info->err->msg_code))
                self.trap_.callback([&] { self.on_warning(info); });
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
            memory_ = memory_for(info_);
        });
        if (info_.out_color_space == JCS_UNKNOWN)
            file.fail("only grey, RGB and CMYK JPEG files are supported, and this is none of them");
        if (info_.out_color_space == JCS_CMYK) {
            inks_.resize(std::size_t{4} * info_.image_width);
            if (options.is_like_pillow)
                metadata_.icc.clear();
            press_ = ForeignColours::take(metadata_.icc, ForeignColours::Model::cmyk);
        }
        for (const jpeg_component_info& part : std::span(info_.comp_info, info_.num_components))
            if (part.quant_tbl_no < NUM_QUANT_TBLS && info_.quant_tbl_ptrs[part.quant_tbl_no])
                std::ranges::copy(info_.quant_tbl_ptrs[part.quant_tbl_no]->quantval,
                                  metadata_.jpeg_steps.emplace_back().begin());
        extent_ = {static_cast<int>(info_.image_width),
                   static_cast<int>(info_.image_height),
                   {std::min(info_.num_components, 3), Sample::u8}};
        // Bands are a luxury, for which no file should be refused.
        constexpr std::size_t ample = 8;
        if (const auto scan = options.threads > 1 ? jpeg_scan() : std::nullopt;
            scan && BandDecoder::pays(*scan, options.threads) &&
            options.limits.memory / ample >=
                BandDecoder::memory(*scan) + extent_.row_bytes() * extent_.height) {
            memory_ += BandDecoder::memory(*scan);
            uses_bands_ = true;
        }
    }

    int shrink(int most) override {
        const int factor = static_cast<int>(std::bit_floor<unsigned>(std::min(most, DCTSIZE)));
        uses_bands_ &= factor == 1;
        info_.scale_num = 1;
        info_.scale_denom = factor;
        extent_.width = divide_up(extent_.width, factor);
        extent_.height = divide_up(extent_.height, factor);
        if (!inks_.empty())
            inks_.resize(std::size_t{4} * extent_.width);
        return factor;
    }

    [[nodiscard]] std::any coded_pixels() const override {
        const auto scan = jpeg_scan();
        return scan ? std::any(*scan) : std::any();
    }

    [[nodiscard]] std::optional<JpegScan> jpeg_scan() const {
        const std::uint64_t begin = offset_ - source_.bytes_in_buffer;
        if (ran_out_ || !damage_.empty() || begin >= end_ || !is_one_plain_scan(info_))
            return std::nullopt;
        // Webcams leave out the usual tables, which libjpeg puts in only when it starts to decode.
        static const auto standard = Compressor({1, 1, {3, Sample::u8}}, {}, {}).coding();
        auto coding = coding_of(info_, standard);
        return coding ? std::optional(JpegScan{std::move(*coding), &file_, begin, end_,
                                               static_cast<int>(info_.scale_denom)})
                      : std::nullopt;
    }

    void read(Rows rows) override {
        if (uses_bands_) {
            try {
                if (!bands_)
                    bands_.emplace(jpeg_scan().value(), band_rows_of(extent_));
                bands_->read(rows);
                rows_from_bands_ += rows.count;
                return;
            } catch (const ScanCutter::Irregular&) {
                uses_bands_ = false;
                bands_.reset();
            }
            for (int y = 0; y < rows_from_bands_; ++y)
                read_alone(rows.slice(0, 1));
        }
        read_alone(rows);
    }

    /// In place of `read`: codes the same coefficients anew, with tables that fit them.
    void recode(const WriteOptions& options, AtomicFile& to) {
        jvirt_barray_ptr* blocks = nullptr;
        trap_.run([&] { blocks = jpeg_read_coefficients(&info_); });
        try {
            Compressor(info_, options.progressive || metadata_.progressive,
                       [&](std::string_view bytes) { to.write(bytes); })
                .write_coefficients(blocks);
        } catch (const Refusal& refusal) {
            file_.fail(fmt::format("its scans cannot be coded anew, as {}", refusal.what()));
        }
    }

private:
    void read_alone(Rows rows) {
        trap_.run([&] {
            if (info_.output_scanline == 0) {
                jpeg_start_decompress(&info_);
                if (ran_out_ && !has_all_scans(info_))
                    damaged([&] { file_.fail_truncated(); });
            }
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

    /// Files store the light that each ink lets through, as Photoshop began to, not the ink.
    void inks_to_rgb(std::uint8_t* rgb) {
        if (press_) {
            printed_.resize(inks_.size());
            std::ranges::transform(inks_, printed_.begin(), [](int light) {
                return static_cast<std::uint16_t>((255 - light) * 257);
            });
            press_->convert(printed_);
        }
        for (std::size_t at = 0; at < inks_.size(); at += 4)
            for (std::size_t c = 0; c < 3; ++c)
                *rgb++ =
                    static_cast<std::uint8_t>(press_ ? (printed_[at + c] + 128) / 257
                                                     : (inks_[at + c] * inks_[at + 3] + 127) / 255);
    }

    /// Calls `fail`. A lenient reader notes the Error and goes on, as libjpeg can fill any gap.
    template <typename Fail>
    void damaged(Fail fail) {
        try {
            fail();
        } catch (const Error& error) {
            if (!lenient_)
                throw error.with_hint("{} keeps what can be read", Control::lenient);
            if (damage_.empty())
                damage_ = error.what();
        }
    }

    [[noreturn]] void fail(j_common_ptr info) const {
        if (ran_out_)
            file_.fail_truncated();
        file_.fail(cause_of(info));
    }

    void on_warning(j_common_ptr info) {
        if (info->err->msg_code != JWRN_EXTRANEOUS_DATA)
            damaged([&] { fail(info); });
        else if (info_.input_scan_number > 0) // Between the segments before that they are harmless.
            check_stray_bytes(static_cast<unsigned>(info->err->msg_parm.i[0]));
    }

    /// A changed bit often makes a scan end before its bytes do. libjpeg has just passed `count`.
    void check_stray_bytes(std::uint64_t count) {
        const std::uint64_t end = ran_out_ ? offset_ : offset_ - source_.bytes_in_buffer;
        const std::uint64_t start = end - std::min(count, end);
        if (!found_stray_bytes_ && !is_padding(file_, start, end) && !is_restart_padding(count)) {
            found_stray_bytes_ = true;
            metadata_.losses.push_back(
                {Loss::Kind::damage, "its image data has " + counted(count, "stray byte")});
        }
        // Zeros in place of a file's lost end decode without any complaint.
        constexpr std::size_t run = 16;
        if (ran_out_ && start > run && file_.bytes_at(start - run, run) == std::string(run, '\0'))
            damaged([&] { file_.fail_truncated(); });
    }

    /// libjpeg adds up short gaps before restart markers, and reports them at some later marker.
    bool is_restart_padding(std::uint64_t count) {
        if (!restart_padding_)
            restart_padding_ = info_.restart_interval > 0 ? restart_padding(file_) : 0;
        return count <= *restart_padding_;
    }

    static boolean on_empty(j_decompress_ptr info) {
        auto& self = coder_of<JpegReader>(info);
        self.trap_.callback([&] {
            // Of a file that the device decodes, only the header is read here.
            self.buffer_.resize(self.offset_ == 0 ? 4 * kibibyte : buffer_size);
            std::size_t count =
                self.file_.read_at(self.offset_, self.buffer_.data(), self.buffer_.size());
            self.offset_ += count;
            if (count == 0) {
                // A file may lack only its end marker, and libjpeg warns if it lacks more. With
                // arithmetic coding it cannot tell.
                if (std::exchange(self.ran_out_, true) || self.info_.arith_code != 0)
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
        self.trap_.callback([&] { self.fail(info); });
    }

    InputFile& file_;
    bool lenient_;
    std::uint64_t offset_ = 0;
    std::uint64_t end_ = 0; ///< See JpegHeader.
    bool ran_out_ = false;  ///< Whether the file has ended without an end marker.
    bool found_stray_bytes_ = false;
    std::optional<std::uint64_t> restart_padding_;
    std::vector<JSAMPLE> inks_;                   ///< A row of a CMYK file.
    std::shared_ptr<const ForeignColours> press_; ///< Its profile, if it has one.
    std::vector<std::uint16_t> printed_;
    bool uses_bands_ = false;
    std::optional<BandDecoder> bands_;
    int rows_from_bands_ = 0;
    ErrorTrap trap_;
    jpeg_progress_mgr progress_{};
    jpeg_error_mgr errors_{};
    jpeg_source_mgr source_{};
    State<jpeg_decompress_struct> info_;
    std::vector<JOCTET> buffer_;
};

} // namespace

std::unique_ptr<RowReader> open_reader(InputFile& file, const ReadOptions& options) {
    return std::make_unique<JpegReader>(file, options);
}

void recode_scans(InputFile& file, AtomicFile& to, const WriteOptions& options) {
    // The file has been read once, so any damage has been reported and allowed.
    std::make_unique<JpegReader>(file, ReadOptions{.lenient = true})->recode(options, to);
}

} // namespace clfilter::libjpeg
