#include "runtime/picture_files.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "runtime/capacity.hpp"

#include <filesystem>

namespace clfilter {

PictureFile::PictureFile(std::string path, ImageReader& reader, bool held, ReadOptions options,
                         Reporter& reporter)
    : path_(std::move(path)), options_(std::move(options)), reporter_(reporter),
      extent_(reader.extent()), number_(reader.metadata().number),
      missing_(reader.metadata().missing),
      tagging_(reader.band().value_or(0) == 0 ? ColourTagging::of(reader.metadata())
                                              : ColourTagging()),
      band_(reader.band()), other_bands_(reader.metadata().bands) {
    if (!held) {
        memory_ = reader.memory() + coder_bytes(extent_);
        return;
    }
    held_ = Image(extent_);
    reader.read(held_.rows());
}

std::unique_ptr<RowSource> PictureFile::open() const {
    if (held_.width() > 0)
        return std::make_unique<MemorySource>(held_.rows());
    auto reader = std::make_unique<ImageReader>(path_, options_, reporter_);
    const bool has_its_band = reader->metadata().bands >= band_.value_or(0);
    if (has_its_band && reader->band())
        reader->choose_band(band_);
    if (!has_its_band || reader->extent() != extent_)
        reader->file().fail("another program has changed it during this run");
    return reader;
}

std::shared_ptr<const PictureFile> band_of(const ImageReader& input, int band) {
    const std::string& path = input.file().path();
    if (path.empty())
        input.file().fail("its bands can meet only if it can be read twice", "save it in a file");
    static Reporter silent; // The input's own reader tells all that there is to tell.
    const ReadOptions options{.page = input.metadata().tiff.page + 1,
                              .lenient = input.options().lenient,
                              .limits = input.options().limits,
                              .bands_apart = true,
                              .nodata = input.options().nodata};
    ImageReader reader(path, options, silent);
    if (reader.metadata().bands != input.metadata().bands ||
        reader.metadata().stored != input.metadata().stored)
        reader.file().fail("another program has changed it during this run");
    reader.choose_band(band);
    return std::make_shared<const PictureFile>(path, reader, false, options, silent);
}

PictureFiles::PictureFiles(const std::set<std::string>& paths, const ReadOptions& options,
                           bool are_used_often, Reporter& reporter) {
    constexpr std::size_t small = 32 * mebibyte;
    ReadOptions own{.lenient = options.lenient, .limits = options.limits, .bands_apart = true};
    if (options.nodata.source == NoData::Source::none)
        own.nodata = options.nodata;
    for (const std::string& path : paths) {
        ImageReader reader(path, own, reporter);
        if (reader.pages() > 1)
            throw Error(Fault::file, About{reader.file().name()},
                        "it has {} pages, and a filter's picture must have one", reader.pages());
        const auto add = [&] {
            const std::size_t bytes = reader.extent().row_bytes() * reader.extent().height;
            const std::size_t needed = held_bytes_ + bytes + reader.memory();
            std::error_code unknown;
            const bool held =
                !std::filesystem::is_regular_file(path, unknown) ||
                (needed <= options.limits.memory / 2 && (bytes <= small || are_used_often));
            if (held)
                options.limits.check_memory(reader.file().name(), needed);
            held_bytes_ += held ? bytes : 0;
            parts_[path].emplace_back(path, reader, held, own, reporter);
        };
        const int bands = reader.metadata().bands;
        if (bands > 0)
            reader.choose_band(std::nullopt);
        add();
        for (int band = 0; bands > 0 && band <= bands; ++band) {
            reader.choose_band(band);
            add();
        }
    }
}

const PictureFile& PictureFiles::find(const std::string& path, const ImageReader* input) const {
    const std::deque<PictureFile>& parts = parts_.at(path);
    if (parts.size() == 1 || !input)
        return parts[0];
    const int own = parts[1].other_bands();
    if (input->band() && input->metadata().bands == own)
        return parts[1 + *input->band()];
    if (parts[0].other_bands() == (input->band() ? -1 : input->metadata().bands))
        return parts[0];
    throw Error(Fault::file, About{input->file().name()}, "it has {}, and {} has {}",
                counted(input->metadata().bands, "further band"), quote(path), own);
}

} // namespace clfilter
