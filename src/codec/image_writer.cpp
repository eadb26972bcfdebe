#include "codec/image_writer.hpp"

#include "base/controls.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/companions.hpp"
#include "codec/fit_codes.hpp"
#include "codec/fit_colour.hpp"
#include "codec/fit_metadata.hpp"
#include "codec/metadata_size.hpp"
#include "codec/taken_codes.hpp"
#include "codec/xmp/xmp.hpp"
#include "image/palette.hpp"

#include <algorithm>

namespace clfilter {

ImageWriter::ImageWriter(const std::string& path, const FileFormat& format,
                         const WriteOptions& options, Reporter& reporter, int pages)
    : file_(path, format.has_file ? AtomicFile::Staging::unnamed : AtomicFile::Staging::none,
            options.spool_bytes, options.stream.get()),
      format_(format), options_(options), reporter_(reporter), pages_(pages) {}

ImageWriter::Purpose ImageWriter::purpose_of(const FileFormat& format,
                                             const WriteOptions& options) {
    if (options.depth)
        return options.depth == 32 ? Purpose::floats : Purpose::viewing;
    if (!format.is_for_numbers)
        return Purpose::viewing;
    return format.numbers == FileFormat::Numbers::any ? Purpose::own_numbers : Purpose::floats;
}

bool ImageWriter::loses(const ColourTagging& tagging, PixelFormat given) const {
    if (tagging.empty() || format_.is_memory || has_two_levels(options_.depth))
        return false;
    Metadata trial{.icc = tagging.icc, .png_colour = tagging.chunks};
    fit_colour(trial, format_.stores(given), false, format_);
    return std::ranges::count(trial.losses, Loss::Kind::content, &Loss::kind) > 0;
}

std::size_t ImageWriter::memory(const Extent& extent, const Metadata& metadata) const {
    // The caller's copy, ours and the encoder's, and up to three while it is coded.
    constexpr std::size_t metadata_copies = 6;
    const Extent stored =
        extent.with(format_.stores(wanted_format(extent.format, metadata, options_.depth)));
    std::size_t bytes =
        metadata_copies * metadata_bytes(metadata) + xmp_memory(metadata) + 2 * stored.row_bytes();
    if (metadata.number || metadata.bands > 0) // A row may be wider than the picture's.
        bytes += WaitingBands::most_held +
                 6 * sizeof(double) * (stored.format.channels + metadata.bands) * stored.width;
    if (file_.is_stream())
        bytes += pages_ == 1 ? std::min(options_.spool_bytes, stored.row_bytes() * stored.height)
                             : options_.spool_bytes;
    if (format_.writer_pixel_bytes)
        bytes += extent.pixels() * format_.writer_pixel_bytes(metadata, options_);
    if (gets_palette(metadata) || format_.is_indexed)
        bytes += palette_memory(extent);
    if (format_.writer_memory)
        bytes += format_.writer_memory(stored, options_);
    return bytes;
}

void ImageWriter::check_size(const Extent& extent) const {
    if (std::max(extent.width, extent.height) > format_.longest_side)
        file_.fail(fmt::format("{}x{} is too large: {} holds at most {} pixels a side",
                               extent.width, extent.height, format_.name, format_.longest_side),
                   "use PNG");
}

std::any ImageWriter::coding(const Extent& extent, const Metadata& metadata) const {
    const bool are_other_numbers =
        extent.format.is_float() && metadata.number.value_or(Scalar::f32) != Scalar::f32;
    if (!format_.coding || gets_palette(metadata) || metadata.codes || metadata.view ||
        are_other_numbers || (metadata.bands > 0 && format_.holds_bands) ||
        has_two_levels(options_.depth) ||
        format_.stores(wanted_format(extent.format, metadata, options_.depth)) != extent.format)
        return {};
    return format_.coding(extent, metadata, options_);
}

void ImageWriter::begin_page(const Extent& extent, const Metadata& metadata,
                             std::optional<int> depth) {
    WriteOptions options = options_;
    options.depth = depth = depth ? depth : options_.depth;
    const bool two_levels = has_two_levels(depth) && !metadata.codes;
    check_size(extent);
    Page page{metadata.codes ? extent : extent.with(stored_format(extent.format, metadata, depth)),
              metadata, two_levels && format_.bilevel != FileFormat::Bilevel::never, pages_,
              !writer_};
    if (format_.holds_frames && page.extent != first_.value_or(page.extent))
        file_.fail(
            fmt::format("the frames of an animation must be alike, but one is {} and another {}",
                        first_->name(), page.extent.name()),
            fmt::format("give the filter a fixed size, or use {}", Control::split));
    first_ = page.extent;
    if (options_.palette > WriteOptions::kept_palette && !format_.takes_palette)
        warn(fmt::format("has no palette: {} is for PNG and GIF", Control::palette));
    if (!gets_palette(metadata))
        options.palette.reset();
    if (options_.depth)
        page.metadata.tiff.black_is_zero = false;
    if (metadata.codes && !format_.is_memory)
        fit_codes(page, format_, depth, file_, reporter_);
    else if (extent.format.is_float() && metadata.number && !depth &&
             format_.numbers == FileFormat::Numbers::any)
        page.number = *metadata.number;
    if (const auto& view = metadata.view; view && !format_.is_for_numbers && !format_.is_memory) {
        if (extent.format == metadata.stored.format && page.extent == extent && !depth &&
            holds_codes(format_, *view, extent.format))
            page.metadata.codes = view;
        else
            reporter_.loss({Loss::Kind::metadata, "ImageJ's colour table"});
    }
    if (metadata.bands > 0 &&
        (!format_.holds_bands || two_levels || !bands_.suit(extent, metadata.bands))) {
        reporter_.loss(
            {.what = counted(metadata.bands, "further band") + " (not marked as alpha)"});
        page.metadata.bands = page.metadata.bands_before_alpha = 0;
    }
    if (format_.has_file && page.is_first)
        write_world_file(world_file_, file_, page, format_, options, reporter_);
    if (format_.has_file)
        fit_metadata(page, two_levels, format_, options, reporter_);
    form_.emplace(extent.format, number_in(extent.format.sample, metadata.codes.get()), page,
                  two_levels, bands_);
    if (writer_)
        writer_->add(page);
    else
        writer_ = format_.writer(file_, page, options);
}

Clipping ImageWriter::end_page() {
    writer_->finish();
    for (const Loss& loss : writer_->losses())
        reporter_.loss(loss);
    bands_.clear();
    return std::exchange(clipping_, {});
}

void ImageWriter::commit() {
    if (!format_.has_file)
        return;
    if (writer_)
        writer_->close();
    // A new output tells that all is there. In place, a world file that went first would be moved
    // twice by a run that is repeated.
    if (world_file_ && options_.in_place)
        world_file_->sync();
    if (world_file_ && !options_.in_place)
        world_file_->commit();
    file_.commit();
    if (world_file_ && options_.in_place)
        world_file_->commit();
}

bool ImageWriter::gets_palette(const Metadata& source) const {
    // The frames of a PNG would have to share one.
    const bool is_possible = format_.is_indexed || pages_ == 1;
    if (!is_possible && format_.takes_palette && options_.palette > WriteOptions::kept_palette)
        file_.fail(fmt::format("{} is for a still {}, and this is an animation", Control::palette,
                               format_.name),
                   "write a GIF");
    return format_.takes_palette && is_possible && !source.codes &&
           !has_two_levels(options_.depth) && options_.palette_for(source);
}

PixelFormat ImageWriter::wanted_format(PixelFormat given, const Metadata& source,
                                       std::optional<int> depth) const {
    if (has_two_levels(depth))
        return {1, Sample::u8};
    if (gets_palette(source))
        return {given.has_alpha() ? 4 : 3, Sample::u8};
    const Sample sample = !depth        ? given.sample
                          : depth == 32 ? Sample::f32
                                        : integer_sample(*depth);
    if (sample != Sample::f32 || format_.numbers != FileFormat::Numbers::integers)
        return {given.channels, sample};
    const bool had_8_bits = source.stored.width > 0 && source.stored.format.sample == Sample::u8;
    return {given.channels,
            had_8_bits ? Sample::u8 : format_.stores({given.channels, Sample::u16}).sample};
}

PixelFormat ImageWriter::stored_format(PixelFormat given, const Metadata& source,
                                       std::optional<int> depth) const {
    const PixelFormat wanted = wanted_format(given, source, depth);
    const bool two_levels = has_two_levels(depth);
    const PixelFormat stored = format_.stores(wanted);
    if (depth == 32 && !stored.is_float())
        warn("has no floats: they are rounded to integers");
    else if (depth && depth != 32 && stored.is_float())
        warn("has only floats, in which white is 1");
    // In place, what the file had and the user did not ask to give up is lost.
    const auto lose = [&](bool had_it, const char* what) {
        if (options_.in_place && had_it && depth != 1)
            reporter_.loss({.what = what});
    };
    const PixelFormat old = source.stored.format;
    if (given.has_alpha() && !stored.has_alpha()) {
        warn(two_levels ? "of 1 bit has no alpha: transparent pixels go onto white"
                        : "has no alpha: transparent pixels go onto white");
        lose(old.has_alpha(), "the transparency");
    }
    if (wanted.colours() > stored.colours())
        warn("has no colour: pixels become grey");
    if (given.colours() > stored.colours())
        lose(old.colours() == 3, "the colour");
    if (wanted.bits() > stored.bits()) {
        warn("has 8 bits a sample: 16-bit values are rounded");
        lose(old.sample == Sample::u16, "the lower 8 of its 16 bits a sample");
    }
    if (stored.bits() > format_.most_bits && (source.bits == 0 || source.bits > format_.most_bits))
        warn(fmt::format("has {} bits a sample: 16-bit values are rounded", format_.most_bits));
    if (two_levels && format_.bilevel == FileFormat::Bilevel::never)
        warn("has no 1-bit form: black and white are stored in 8 bits");
    if (two_levels && depth != 1) {
        warn("has 1 bit a pixel: each becomes black or white");
        lose(!source.bilevel, "the shades of grey");
    }
    return stored;
}

void ImageWriter::warn(std::string_view loss) const {
    reporter_.warning(fmt::format("{} output {}", format_.name, loss));
}

void ImageWriter::write_coded(const CodedPart& part) {
    if (!form_->is_given())
        throw std::logic_error("a page was coded in another form than its file has");
    writer_->write_coded(part);
}

void ImageWriter::write(ConstRows rows) {
    if (form_->is_given())
        writer_->write(rows);
    else
        for (int y = 0; y < rows.count; ++y)
            writer_->write(form_->of(rows.slice(y, 1), clipping_));
}

} // namespace clfilter
