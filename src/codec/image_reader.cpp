#include "codec/image_reader.hpp"

#include "base/controls.hpp"
#include "base/text.hpp"
#include "codec/companions.hpp"
#include "codec/formats.hpp"
#include "codec/metadata_size.hpp"
#include "codec/missing_value.hpp"
#include "codec/taken_codes.hpp"
#include "codec/taken_stack.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/xmp/xmp.hpp"

#include <algorithm>

namespace clfilter {
namespace {

int highest_colour(ConstRows rows, PixelFormat format) {
    std::uint16_t highest = 0;
    const std::size_t step = format.has_alpha() ? format.pixel_bytes() : sizeof highest;
    for (int y = 0; y < rows.count; ++y) {
        for (std::size_t at = 0; at < rows.row_bytes; at += step) {
            std::uint16_t sample = 0;
            std::memcpy(&sample, &rows[y][at], sizeof sample);
            highest = std::max(highest, sample);
        }
    }
    return highest;
}

} // namespace

ImageReader::ImageReader(const std::string& path, const ReadOptions& options, Reporter& reporter)
    : ImageReader(InputFile(path, options.limits.spool_bytes(), options.held), options, reporter) {}

ImageReader::ImageReader(InputFile file, const ReadOptions& options, Reporter& reporter)
    : file_(std::move(file)), options_(options), reporter_(reporter), format_(format_of(file_)),
      reader_(format_.reader(file_, options)) {
    if (options.page > reader_->pages())
        file_.fail(fmt::format("there is no {} {}: the last is {}", Control::page, options.page,
                               reader_->pages()));
    if (options.page > 1)
        reader_->turn_to(options.page - 1);
    if (options.page == 0)
        take_stack();
    take_header();
}

ImageReader::ImageReader(const std::string& name, const FileFormat& format, const Results& results,
                         const ReadOptions& options, Reporter& reporter)
    : file_(InputFile::empty(name)), options_(options), reporter_(reporter), format_(format),
      reader_(results.open(options)), stack_(results.stack), results_(results) {
    take_header();
}

int ImageReader::orientation() const {
    const Metadata& stored = reader_->metadata();
    return results_ || (options_.keeps_orientation && !stored.must_turn) ? 1 : stored.orientation;
}

void ImageReader::expect_one_page(std::optional<int> made) const {
    if (const int count = made.value_or(pages()); count > 1)
        throw Error(Fault::file, About{file_.name()}, "it {} {} {}",
                    count == pages() ? "has" : "makes", count,
                    format_.holds_pages ? "pages" : "frames")
            .with_hint(
                "choose one with {} N, from 1 (apply can also write them all, {}with {})",
                Control::page,
                format_.holds_pages
                    ? "to a TIFF or a PDF, or "
                    : fmt::format("{}with {} or ",
                                  reader_->is_animation() ? "to a GIF, a WebP or a PNG, or " : "",
                                  Control::join),
                Control::split);
}

void ImageReader::warn_of_unread_bands() const {
    if (metadata_.bands > 0)
        reporter_.warning(fmt::format("{}: this leaves out its {}", file_.name(),
                                      counted(metadata_.bands, "further band")));
}

ImageReader::Opener ImageReader::opener() const {
    ReadOptions options = options_;
    options.limits.before_header_grows = nullptr;
    if (results_)
        return [name = file_.name(), &format = format_, results = *results_,
                options](Reporter& reporter) {
            return std::make_unique<ImageReader>(name, format, results, options, reporter);
        };
    if (file_.path().empty())
        return {};
    return [path = file_.path(), options, pages = reader_->pages()](Reporter& reporter) {
        auto reader = std::make_unique<ImageReader>(path, options, reporter);
        if (reader->reader_->pages() != pages)
            reader->file().fail("another program has changed it during this run");
        return reader;
    };
}

void ImageReader::choose_band(std::optional<int> band) {
    band_ = band;
    reader_->choose_band(band);
    take_header();
}

void ImageReader::turn_to(int page) {
    page_ = page;
    reader_->turn_to(results_            ? page
                     : options_.page > 0 ? options_.page - 1
                                         : stack_->file_page(page));
    band_ = options_.first_band();
    take_header();
}

void ImageReader::take_stack() {
    const bool may_take_bands = std::ranges::count(options_.choices, 'c', &AxisChoice::letter) > 0;
    if (may_take_bands)
        reader_->choose_band(0);
    TakenStack taken = taken_stack(file_, format_, *reader_, options_);
    stack_ = std::make_shared<Stack>(std::move(taken.stack));
    array_order_ = std::move(taken.order);
    takes_bands_ = !taken.bands.empty();
    reader_->take_bands(std::move(taken.bands));
    if (stack_->file_page(0) > 0) {
        first_tags_ = reader_->metadata().tiff;
        reader_->turn_to(stack_->file_page(0));
    } else if (may_take_bands) {
        reader_->choose_band(band_);
    }
}

void ImageReader::place_in_stack() {
    if (!array_order_.empty())
        metadata_.array_order = array_order_;
    if (takes_bands_ && metadata_.tiff.taken_samples.empty())
        file_.fail(fmt::format("a later page lacks a band that {} takes", Control::select));
    if (takes_bands_ && !std::exchange(metadata_.tiff.verbatim, false))
        metadata_.tiff.taken_samples.clear();
    if (options_.page > 0 || options_.pages_apart)
        return;
    metadata_.stack = stack_;
    metadata_.page = page_;
    if (page_ == 0 && metadata_.tiff.descriptions.empty()) {
        metadata_.tiff.descriptions = first_tags_.descriptions;
        if (metadata_.tiff.imagej.empty())
            metadata_.tiff.imagej = first_tags_.imagej;
    }
}

void ImageReader::take_codes() {
    std::optional<Codes> codes = taken_codes(file_, format_, *reader_, options_);
    const bool is_view = !codes && (codes = taken_view(format_, *reader_, options_.codes));
    metadata_.missing = missing_value(file_, metadata_, reader_->extent().format, options_.nodata,
                                      codes ? &*codes : nullptr);
    if (options_.nodata.source == NoData::Source::none)
        metadata_.tiff.values.erase(tag::gdal_no_data);
    if (!codes)
        return;
    if (!codes->palette.empty() || (codes->is_wide() && options_.codes.only_moved))
        reader_->give_codes();
    metadata_.tiff.verbatim |= reader_->codes().has_value();
    metadata_.has_palette = false;
    metadata_.bits = 0;
    (is_view ? metadata_.view : metadata_.codes) = std::make_shared<const Codes>(std::move(*codes));
}

void ImageReader::take_header() {
    metadata_ = reader_->metadata();
    rows_done_ = 0;
    early_rows_.reset();
    damage_.clear();
    if (results_) {
        shrinking_.whole = extent_ = reader_->extent();
        return;
    }
    if (std::min(reader_->extent().width, reader_->extent().height) < 1)
        file_.fail("the image has no pixels");
    options_.limits.check_size(file_.name(), reader_->extent());
    take_codes();
    place_in_stack();
    metadata_.stored = reader_->extent();
    extent_ = upright_extent(metadata_.stored, orientation());
    file_memory_ = file_.memory();
    shrink();
    options_.limits.check_memory(file_.name(), memory());
    metadata_.placement = upright_placement(metadata_.stored, orientation());
    if (orientation() != 1)
        metadata_.orientation = 1;
    if (const auto& companions = options_.companions) {
        metadata_.world = companions->world;
        std::ranges::copy(companions->losses, std::back_inserter(metadata_.losses));
    }
    for (const std::string& assumption : metadata_.assumptions)
        reporter_.warning(fmt::format("{}: {}", file_.name(), assumption));
    report_losses(metadata_.losses);
}

void ImageReader::shrink() {
    const int most = options_.most_shrinking && !metadata_.missing && !metadata_.codes
                         ? options_.most_shrinking(extent_)
                         : 1;
    const Extent whole = reader_->extent();
    const int factor = reader_->shrink(most);
    const Extent small = reader_->extent();
    const int orientation = this->orientation();
    Point corner{mirrors_columns(orientation) ? small.width - 1.0 * whole.width / factor : 0,
                 mirrors_rows(orientation) ? small.height - 1.0 * whole.height / factor : 0};
    if (swaps_axes(orientation))
        std::swap(corner.x, corner.y);
    shrinking_ = {factor, extent_, corner};
    extent_ = upright_extent(small, orientation);
}

void ImageReader::report_losses(const std::vector<Loss>& losses) const {
    for (const Loss& loss : losses) {
        if ((is_copied_ && loss.kind != Loss::Kind::damage) ||
            ((metadata_.codes || metadata_.view) && loss.kind == Loss::Kind::showing))
            continue;
        if (loss.kind == Loss::Kind::rounding && options_.codes.are_labels)
            file_.fail("some of its class numbers are too large for a filter that does not only "
                       "move pixels: the limit is 16,777,216");
        if (loss.kind == Loss::Kind::damage)
            reporter_.warning(
                fmt::format("{}: it is probably damaged: {}", file_.name(), loss.what));
        if (loss.kind == Loss::Kind::rounding)
            reporter_.warning(fmt::format("{}: it is read as 32-bit floats, which lack {}",
                                          file_.name(), loss.what));
        if (!options_.only_for_pixels || loss.kind == Loss::Kind::showing)
            reporter_.loss(loss);
    }
}

std::size_t ImageReader::memory() const {
    const bool turned = orientation() != 1;
    return file_memory_ + reader_->memory() + 2 * metadata_bytes(metadata_) +
           (turned ? extent_.pixels() * extent_.format.pixel_bytes() : 0);
}

void ImageReader::read(Rows rows) {
    if (orientation() == 1) {
        read_stored(rows);
    } else {
        if (rows_done_ == 0)
            read_stored(stored_.emplace(reader_->extent(), orientation()).stored_rows());
        stored_->copy_upright(rows_done_, rows);
    }
    if (const auto& codes = metadata_.codes ? metadata_.codes : metadata_.view; codes && !results_)
        restore_codes(rows, extent_.format, *codes);
    if (options_.finds_highest && extent_.format.sample == Sample::u16)
        highest_ = std::max(highest_, highest_colour(rows, extent_.format));
    rows_done_ += rows.count;
    if (rows_done_ < extent_.height)
        return;
    stored_.reset();
    report_losses(reader_->metadata().losses);
    if (const std::string& damage = damage_.empty() ? reader_->damage() : damage_;
        !damage.empty()) {
        reporter_.warning(fmt::format("{}; {} keeps what could be read", damage, Control::lenient));
        reporter_.loss({Loss::Kind::damage, "a part of it cannot be read"});
    }
}

bool ImageReader::can_copy() {
    return format_.copier && options_.page == 0 && !options_.lenient && options_.choices.empty() &&
           options_.axes.empty() && options_.nodata.source == NoData::Source::file &&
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
        report_losses(reader_->metadata().losses);
    }
    for (const Loss& loss : format_.copier(file_, reader_->metadata(), output, options))
        reporter_.loss(loss);
}

std::optional<Image> ImageReader::read_early() {
    if (reader_->pages() > 1 || metadata_.bands > 0)
        return std::nullopt;
    const std::size_t losses = reader_->metadata().losses.size();
    Image rows(reader_->extent());
    reader_->read(rows.rows());
    if (reader_->metadata().losses.size() != losses || !reader_->damage().empty())
        return std::nullopt;
    return rows;
}

void ImageReader::take_early(Image rows) {
    if (rows.extent() == reader_->extent())
        early_rows_.emplace((early_ = std::move(rows)).rows());
}

void ImageReader::read_stored(Rows rows) {
    if (early_rows_ || !options_.lenient) {
        (early_rows_ ? *early_rows_ : static_cast<RowSource&>(*reader_)).read(rows);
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
        if (!damage_.empty()) // A code that any palette has, NaN, or mid-grey at either depth.
            std::ranges::fill(rows[y], metadata_.codes             ? 0
                                       : extent_.format.is_float() ? 0xFF
                                                                   : 0x80);
    }
}

} // namespace clfilter
