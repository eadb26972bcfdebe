#pragma once

#include "codec/image_reader.hpp"
#include "image/colour/tagging.hpp"

#include <deque>
#include <map>
#include <memory>
#include <set>

namespace clfilter {

/// A further picture of a chain: a file's, or one of its bands. Any thread may use it.
class PictureFile {
public:
    /// Of what `reader` is about to give. If it is not `held`, each use decodes it as its rows are
    /// needed.
    PictureFile(ImageReader& reader, bool held, Reporter& reporter);

    [[nodiscard]] const Extent& extent() const { return extent_; }
    [[nodiscard]] const std::optional<Scalar>& number() const { return number_; }
    [[nodiscard]] const std::optional<Missing>& missing() const { return missing_; }
    [[nodiscard]] const std::shared_ptr<const Codes>& codes() const { return codes_; }
    [[nodiscard]] const ColourTagging& tagging() const { return tagging_; }
    /// The file's bands that are not in it.
    [[nodiscard]] int other_bands() const { return other_bands_; }
    /// What one use takes.
    [[nodiscard]] std::size_t memory() const { return memory_; }
    [[nodiscard]] std::unique_ptr<RowSource> open() const;

private:
    ImageReader::Opener open_;
    int page_;
    Reporter& reporter_;
    Extent extent_;
    std::optional<Scalar> number_;
    std::optional<Missing> missing_;
    std::shared_ptr<const Codes> codes_;
    ColourTagging tagging_;
    std::optional<int> band_;
    int other_bands_;
    Image held_;
    std::size_t memory_ = 0;
};

/// A further `band` of the page that `input` is about to give, which is decoded again for it.
std::shared_ptr<const PictureFile> band_of(const ImageReader& input, int band);

/// All files that a chain takes further pictures from.
class PictureFiles {
public:
    /// A picture is decoded now and held if it is small or `are_used_often`, as long as that takes
    /// no more than half of the memory limit. One from a pipe is always held.
    PictureFiles(const std::set<std::string>& paths, const ReadOptions& options,
                 bool are_used_often, Reporter& reporter);

    [[nodiscard]] std::size_t held_bytes() const { return held_bytes_; }
    /// What goes with the page or band that `input` is about to give; that may be null. A file
    /// Error if the picture has bands that the input lacks.
    [[nodiscard]] const PictureFile& find(const std::string& path, const ImageReader* input) const;

private:
    /// By path: the picture, and then any bands from 0.
    std::map<std::string, std::deque<PictureFile>> parts_;
    std::size_t held_bytes_ = 0;
};

} // namespace clfilter
