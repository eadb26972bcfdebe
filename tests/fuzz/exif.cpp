// An EXIF block, which serves as the XMP packet too.

#include "codec/exif.hpp"
#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    Metadata metadata{.xmp = std::string(input)};
    take_exif(metadata, input);
    make_upright(metadata);
    describe_new_pixels(metadata, {70000, 21, {}});
    require(metadata.exif.size() <= input.size(), "the block is edited where it lies");
    if (metadata.density)
        density_fields(*metadata.density);
    auto reader = DirectoryReader::over(metadata.exif);
    directory_bytes(reader.read(reader.first()).fields, 8, input.size() % 2 == 0);
}

} // namespace clfilter::fuzz
