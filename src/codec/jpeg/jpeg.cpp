#include "codec/jpeg/jpeg.hpp"

#include "codec/jpeg/band_encoder.hpp"
#include "codec/jpeg/compressor.hpp"
#include "codec/jpeg/copier.hpp"
#include "codec/jpeg/markers.hpp"
#include "codec/jpeg/segments.hpp"

#include <utility>

namespace clfilter {
namespace {

using namespace libjpeg;

std::any coding_for(const Extent& extent, const Metadata& metadata, const WriteOptions& options) {
    const auto coding = Compressor(extent, {options, metadata}, {}).coding();
    return coding ? std::any(*coding) : std::any();
}

std::string scan_of(const Compressor::Settings& settings, const Extent& extent, ConstRows rows) {
    std::string scan;
    Compressor compressor(extent, settings, [&](std::string_view bytes) { scan += bytes; });
    compressor.write_headers();
    scan.clear();
    compressor.write(rows);
    compressor.finish();
    scan.resize(scan.size() - end_of_image_bytes.size());
    return scan;
}

class JpegWriter : public RowWriter {
public:
    JpegWriter(AtomicFile& file, const Page& page, const WriteOptions& options)
        : file_(file), trailer_(jpeg_trailer(page.metadata)), settings_{options, page.metadata},
          compressor_(page.extent, settings_,
                      [&file](std::string_view bytes) { file.write(bytes); }) {
        file.write(jpeg_preamble(page.metadata));
        if (const auto coding = compressor_.coding();
            coding && coding->restart_interval == 0 &&
            BandEncoder::pays(page.extent, options.threads))
            bands_.emplace(*coding, options.threads, std::bind_front(scan_of, settings_),
                           [this](std::string_view bytes) { put_scan(bytes); });
    }

    void write(ConstRows rows) override {
        if (bands_)
            bands_->write(rows);
        else
            compressor_.write(rows);
    }

    void write_coded(const CodedPart& part) override { put_scan(part.bytes); }

    void finish() override {
        if (has_foreign_scan_)
            file_.write(end_of_image_bytes);
        else
            compressor_.finish();
        file_.write(trailer_);
    }

private:
    void put_scan(std::string_view bytes) {
        if (!std::exchange(has_foreign_scan_, true))
            compressor_.write_headers();
        file_.write(bytes);
    }

    AtomicFile& file_;
    std::string trailer_;
    Compressor::Settings settings_;
    Compressor compressor_;
    bool has_foreign_scan_ = false; ///< Whether `compressor_` writes only the headers.
    std::optional<BandEncoder> bands_;
};

} // namespace

FileFormat streaming_jpeg(FileFormat format) {
    format.reader = open_reader;
    format.writer = make_writer<JpegWriter>;
    format.device_coding = FileFormat::DeviceCoding::jpeg;
    format.coding = coding_for;
    format.takes_subsampling = true;
    format.copier = [](InputFile& file, const Metadata&, AtomicFile& to,
                       const WriteOptions& options) {
        return copy_jpeg(file, to, options,
                         options.needs_own_tables() ? recode_scans : copy_jpeg_scans);
    };
    // Fitted tables need all coefficients.
    format.writer_pixel_bytes = [](const Metadata& source, const WriteOptions& options) {
        const bool is_counted_below = options.needs_own_tables();
        return Compressor::Settings(options, source).fits_tables && !is_counted_below
                   ? 3 * sizeof(JCOEF)
                   : 0;
    };
    // A row of blocks is up to 32 rows high, and a few more wait to be subsampled.
    format.writer_memory = [](const Extent& extent, const WriteOptions& options) {
        constexpr std::size_t padding = 32;
        const std::size_t coefficients = sizeof(JCOEF) * extent.format.channels *
                                         (extent.width + padding) * (extent.height + padding);
        return 48 * extent.row_bytes() + (options.needs_own_tables()
                                              ? coefficients
                                              : BandEncoder::memory(extent, options.threads));
    };
    return format;
}

} // namespace clfilter
