// A JPEG that is cut into bands must give the pixels of one decoder, or be found irregular.

#include "base/sizes.hpp"
#include "codec/image_reader.hpp"
#include "codec/jpeg/band_decoder.hpp"
#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    if (!input.starts_with("\xFF\xD8"))
        return;
    const MemoryFile file(input);
    Reporter silent;
    ImageReader reader(file.path(), {.limits = {1 << 16, 64 * mebibyte}}, silent);
    const auto scan = reader.coded_pixels<JpegScan>();
    if (!scan || reader.orientation() != 1)
        return;
    Image in_bands(reader.extent());
    try {
        BandDecoder(*scan, scan->coding.mcu_height()).read(in_bands.rows());
    } catch (const ScanCutter::Irregular&) {
        return;
    }
    Image whole(reader.extent());
    try {
        reader.read(whole.rows());
    } catch (const Error&) {
        require(false, "one decoder accepts what the bands accept");
    }
    require(whole == in_bands, "bands give the same pixels");
}

} // namespace clfilter::fuzz
