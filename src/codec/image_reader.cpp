#include "codec/image_reader.hpp"

#include "base/controls.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "codec/memory.hpp"
#include "codec/metadata_size.hpp"
#include "codec/missing_value.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/xmp/xmp.hpp"

#include <algorithm>

namespace clfilter {

ImageReader::ImageReader(const std::string& path, const ReadOptions& options, Reporter& reporter)
    : ImageReader(InputFile(path, options.limits.spool_bytes()), options, reporter) {}

ImageReader::ImageReader(InputFile file, const ReadOptions& options, Reporter& reporter)
    : file_(std::move(file)), options_(options), reporter_(reporter), format_(format_of(file_)),
      reader_(format_.reader(file_, options)) {
    if (options.page > reader_->pages())
        file_.fail(fmt::format("there is no {} {}: the last is {}", Control::page, options.page,
                               reader_->pages()));
    if (options.page > 1)
        reader_->turn_to(options.page - 1);
    take_header();
}

ImageReader::ImageReader(const Image& picture, const ReadOptions& options, Reporter& reporter)
    : file_(InputFile::empty("the picture")), options_(options), reporter_(reporter),
      format_(memory_format()), reader_(read_memory(picture)) {
    take_header();
}

void ImageReader::expect_one_page() const {
    if (pages() > 1)
        throw Error(Fault::file, About{file_.name()}, "it has {} {}", pages(),
                    format_.holds_pages ? "pages" : "frames")
            .with_hint("choose one with {} N, from 1 (apply can also write them all, {}with {})",
                       Control::page,
                       format_.holds_pages ? "to a TIFF or "
                                           : fmt::format("with {} or ", Control::join),
                       Control::split);
}

void ImageReader::warn_of_unread_bands() const {
    if (metadata_.bands > 0)
        reporter_.warning(fmt::format("{}: this leaves out its {}", file_.name(),
                                      counted(metadata_.bands, "further band")));
}

void ImageReader::choose_band(std::optional<int> band) {
    reader_->choose_band(band_ = band);
    take_header();
}

void ImageReader::turn_to(int page) {
    reader_->turn_to(page);
    band_ = options_.first_band();
    take_header();
}

void ImageReader::take_header() {
    const Extent stored = reader_->extent();
    if (std::min(stored.width, stored.height) < 1)
        file_.fail("the image has no pixels");
    options_.limits.check_size(file_.name(), stored);
    metadata_ = reader_->metadata();
    metadata_.missing = missing_value(file_, metadata_, stored.format, options_.nodata);
    if (options_.nodata.source == NoData::Source::none)
        metadata_.tiff.values.erase(tag::gdal_no_data);
    extent_ = upright_extent(stored, metadata_.orientation);
    file_memory_ = file_.memory();
    shrink();
    options_.limits.check_memory(file_.name(), memory());
    metadata_.stored = upright_extent(stored, metadata_.undone_orientation);
    metadata_.placement = upright_placement(
        metadata_.stored, std::max(metadata_.orientation, metadata_.undone_orientation));
    metadata_.orientation = 1;
    for (const std::string& assumption : metadata_.assumptions)
        reporter_.warning(fmt::format("{}: {}", file_.name(), assumption));
    report_losses();
    rows_done_ = 0;
    damage_.clear();
}

void ImageReader::shrink() {
    const int most =
        options_.most_shrinking && !metadata_.missing ? options_.most_shrinking(extent_) : 1;
    const Extent whole = reader_->extent();
    const int factor = reader_->shrink(most);
    const Extent small = reader_->extent();
    const int orientation = metadata_.orientation;
    Point corner{mirrors_columns(orientation) ? small.width - 1.0 * whole.width / factor : 0,
                 mirrors_rows(orientation) ? small.height - 1.0 * whole.height / factor : 0};
    if (swaps_axes(orientation))
        std::swap(corner.x, corner.y);
    shrinking_ = {factor, extent_, corner};
    extent_ = upright_extent(small, orientation);
}

void ImageReader::report_losses() const {
    for (const Loss& loss : reader_->metadata().losses) {
        if (is_copied_ && loss.kind != Loss::Kind::damage)
            continue;
        if (loss.kind == Loss::Kind::damage)
            reporter_.warning(
                fmt::format("{}: it is probably damaged: {}", file_.name(), loss.what));
        if (loss.kind == Loss::Kind::rounding)
            reporter_.warning(fmt::format("{}: it is read as 32-bit floats, which lack {}",
                                          file_.name(), loss.what));
        reporter_.loss(loss);
    }
}

std::size_t ImageReader::memory() const {
    const bool turned = reader_->metadata().orientation != 1;
    return file_memory_ + reader_->memory() + 2 * metadata_bytes(metadata_) +
           (turned ? extent_.pixels() * extent_.format.pixel_bytes() : 0);
}

void ImageReader::read(Rows rows) {
    const int orientation = reader_->metadata().orientation;
    if (orientation == 1) {
        read_stored(rows);
    } else {
        if (rows_done_ == 0)
            read_stored(stored_.emplace(reader_->extent(), orientation).stored_rows());
        stored_->copy_upright(rows_done_, rows);
    }
    rows_done_ += rows.count;
    if (rows_done_ < extent_.height)
        return;
    stored_.reset();
    report_losses();
    if (const std::string& damage = damage_.empty() ? reader_->damage() : damage_;
        !damage.empty()) {
        reporter_.warning(fmt::format("{}; {} keeps what could be read", damage, Control::lenient));
        reporter_.loss({Loss::Kind::damage, "a part of it cannot be read"});
    }
}

bool ImageReader::can_copy() {
    return format_.copier && options_.page == 0 && !options_.lenient &&
           options_.nodata.source == NoData::Source::file &&
           (!format_.can_copy || format_.can_copy(file_, options_));
}

std::size_t ImageReader::copy_memory(const WriteOptions& options) const {
    // A copier may read the file's structure again, beside the decoder.
    constexpr std::size_t metadata_copies = 8;
    const bool holds_coefficients = options.needs_own_tables();
    return file_memory_ + 2 * reader_->memory() + metadata_copies * metadata_bytes(metadata_) +
           xmp_memory(metadata_) + (holds_coefficients ? 8 * extent_.pixels() : 0);
}

void ImageReader::copy_to(AtomicFile& output, const WriteOptions& options,
                          const std::function<void()>& before_each_page) {
    is_copied_ = true;
    for (int page = 0; page < pages(); ++page) {
        if (page > 0)
            turn_to(page);
        before_each_page();
        Image row({reader_->extent().width, 1, extent_.format});
        for (int y = 0; y < reader_->extent().height; ++y)
            reader_->read(row.rows());
        report_losses();
    }
    for (const Loss& loss : format_.copier(file_, reader_->metadata(), output, options))
        reporter_.loss(loss);
}

void ImageReader::read_stored(Rows rows) {
    if (!options_.lenient) {
        reader_->read(rows);
        return;
    }
    for (int y = 0; y < rows.count; ++y) {
        try {
            if (damage_.empty())
                reader_->read(rows.slice(y, 1));
        } catch (const Error& error) {
            if (rows_done_ + y == 0)
                throw; // There is nothing to keep.
            damage_ = error.what();
        }
        if (!damage_.empty()) // NaN, or mid-grey at either depth.
            std::fill(rows[y].begin(), rows[y].end(), extent_.format.is_float() ? 0xFF : 0x80);
    }
}

} // namespace clfilter
