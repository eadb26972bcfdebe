#include "base/bytes.hpp"
#include "codec/stb.hpp"
#include "codec/tga/tga.hpp"

namespace clfilter {
namespace {

/// stb writes no palette.
class IndexedTgaWriter : public RowWriter {
public:
    IndexedTgaWriter(AtomicFile& file, const Extent& extent, const Codes& codes) : file_(file) {
        constexpr int top_down = 0x20;
        const bool has_alpha = codes.has_transparency();
        const auto word = [](std::size_t value) { return number_bytes(value, 2, Endian::little); };
        std::string header = std::string{0, 1, 1} + word(0) + word(codes.palette.size()) +
                             (has_alpha ? '\x20' : '\x18') + word(0) + word(0) +
                             word(extent.width) + word(extent.height) + '\x08' +
                             static_cast<char>(top_down | (has_alpha ? 8 : 0));
        for (const Codes::Colour& colour : codes.palette)
            for (const int c : {2, 1, 0, 3})
                if (c < 3 || has_alpha)
                    header += static_cast<char>(colour[c] >> 8);
        file.write(header);
    }

    void write(ConstRows rows) override {
        for (int y = 0; y < rows.count; ++y)
            file_.write(text_of(rows[y]));
    }

private:
    AtomicFile& file_;
};

} // namespace

std::unique_ptr<RowWriter> open_tga_writer(AtomicFile& file, const Page& page,
                                           const WriteOptions& options) {
    if (!page.has_palette())
        return stb_tga().writer(file, page, options);
    return std::make_unique<IndexedTgaWriter>(file, page.extent, *page.metadata.codes);
}

} // namespace clfilter
