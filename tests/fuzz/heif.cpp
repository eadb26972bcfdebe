// Our own parsers of a HEIC or AVIF file: its boxes, its streams' headers, the way in which its
// pictures are put together, and the copier. libheif is left out.

#include "codec/heif/heif.hpp"

#include "codec/heif/contents.hpp"
#include "codec/heif/painter.hpp"
#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {
namespace {

void paint(const heif::Layout& layout) {
    const heif::Window& window = layout.view.window;
    require(std::min(window.left, window.top) >= 0 && std::min(window.width, window.height) > 0 &&
                window.left + window.width <= layout.width &&
                window.top + window.height <= layout.height,
            "the window lies inside the picture");
    if (heif::Painter::memory(layout) > 8'000'000)
        return;
    heif::Painter painter(layout,
                          [](const heif::Layout& part) { return heif::Planes(part.sampling()); });
    for (const int y : {0, window.height / 2, window.height - 1})
        for (const float value : painter.row(y)[0])
            require(value >= 0 && value < 1.001, "a sample lies between black and white");
}

std::string copy_of(InputFile& file, const WriteOptions& options) {
    AtomicFile output("/dev/null", AtomicFile::Staging::unnamed, SIZE_MAX);
    copy_heif(file, {}, output, options);
    std::string bytes(output.size(), '\0');
    output.read_at(0, bytes.data(), bytes.size());
    return bytes;
}

} // namespace

void run(std::string_view input) {
    const MemoryFile memory(input);
    InputFile file(memory.path());
    const Limits limits{.pixels = 100'000};
    const heif::Container container(file, limits);
    const heif::Item& page = *heif::contents_of(container).pages.back();
    const heif::Layout layout = heif::layout_of(container, page, limits);
    heif::metadata_of(container, page, layout, limits);
    paint(layout);

    const bool strips = input.size() % 2 == 0;
    const MemoryFile copy(copy_of(file, {.strip = strips, .strips_location = !strips}));
    InputFile again(copy.path());
    try {
        require(heif::Container(again, limits).losses().empty(), "a copy has no stray bytes");
    } catch (const Error&) {
        require(false, "a copy can be parsed");
    }
}

} // namespace clfilter::fuzz
