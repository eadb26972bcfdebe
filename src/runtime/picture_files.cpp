#include "runtime/picture_files.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "runtime/capacity.hpp"

namespace clfilter {

PictureFile::PictureFile(ImageReader& reader, bool held, Reporter& reporter)
    : open_(reader.opener()), page_(reader.page()), reporter_(reporter), extent_(reader.extent()),
      number_(reader.metadata().number), missing_(reader.metadata().missing),
      codes_(reader.metadata().codes),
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
    std::unique_ptr<ImageReader> reader = open_(reporter_);
    if (page_ > 0)
        reader->turn_to(page_);
    const bool has_its_band = reader->metadata().bands >= band_.value_or(0);
    if (has_its_band && reader->band())
        reader->choose_band(band_);
    if (!has_its_band || reader->extent() != extent_)
        reader->file().fail("another program has changed it during this run");
    return reader;
}

std::shared_ptr<const PictureFile> band_of(const ImageReader& input, int band) {
    const ImageReader::Opener open = input.opener();
    if (!open)
        input.file().fail("its bands can meet only if it can be read twice", "save it in a file");
    static Reporter silent; // The input's own reader tells all that there is to tell.
    const std::unique_ptr<ImageReader> reader = open(silent);
    if (input.page() > 0)
        reader->turn_to(input.page());
    if (reader->metadata().bands != input.metadata().bands ||
        reader->metadata().stored != input.metadata().stored)
        reader->file().fail("another program has changed it during this run");
    reader->choose_band(band);
    return std::make_shared<const PictureFile>(*reader, false, silent);
}

PictureFiles::PictureFiles(const std::set<std::string>& paths, const ReadOptions& options,
                           bool are_used_often, Reporter& reporter) {
    constexpr std::size_t small = 32 * mebibyte;
    ReadOptions own{.lenient = options.lenient,
                    .limits = options.limits,
                    .bands_apart = true,
                    .keeps_orientation = options.keeps_orientation};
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
            const bool held = !reader.opener() || (needed <= options.limits.memory / 2 &&
                                                   (bytes <= small || are_used_often));
            if (held)
                options.limits.check_memory(reader.file().name(), needed);
            held_bytes_ += held ? bytes : 0;
            parts_[path].emplace_back(reader, held, reporter);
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
