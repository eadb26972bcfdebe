// An image file whose coded picture is copied, with its location or all metadata stripped.

#include "base/sizes.hpp"
#include "codec/image_reader.hpp"
#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    const MemoryFile file(input);
    Reporter silent;
    ImageReader reader(file.path(), {.limits = {1 << 16, 64 * mebibyte}}, silent);
    if (reader.pages() > 4 || !reader.can_copy())
        return;
    AtomicFile copy("/dev/null", AtomicFile::Staging::unnamed, mebibyte);
    const std::size_t choice = input.size() % 4;
    reader.copy_to(
        copy, {.strip = choice == 0, .strips_location = true, .progressive = choice == 1}, [] {});
    require(copy.size() > 0, "a copy is written");
}

} // namespace clfilter::fuzz
