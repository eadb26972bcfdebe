#include "codec/heif/contents.hpp"
#include "codec/heif/decoder.hpp"
#include "codec/heif/heif.hpp"
#include "codec/heif/painter.hpp"

namespace clfilter::heif {
namespace {

template <typename T, int channels>
void interleave(const FloatRow& row, std::span<std::uint8_t> bytes) {
    constexpr float white = std::numeric_limits<T>::max();
    std::array<const float*, channels> from{};
    for (int c = 0; c < channels; ++c)
        from[c] = row[channels == 2 && c == 1 ? 3 : c].data();
    T* to = reinterpret_cast<T*>(bytes.data());
    const std::size_t width = row[0].size();
    for (std::size_t x = 0; x < width; ++x)
        for (int c = 0; c < channels; ++c) // NOLINTNEXTLINE(bugprone-incorrect-roundings)
            to[x * channels + c] = static_cast<T>(from[c][x] * white + 0.5F);
}

class Reader : public RowReader {
public:
    Reader(InputFile& file, const ReadOptions& options)
        : options_(options), container_(file, options.limits), contents_(contents_of(container_)) {
        require_libheif(file);
        pages_ = static_cast<int>(contents_.pages.size());
        Reader::turn_to(0);
    }

    void turn_to(int page) override {
        const Item& item = *contents_.pages.at(page);
        painter_.reset();
        next_row_ = 0;
        // The streams' headers are read through copies of their items.
        options_.limits.allow_header(container_.file().name(),
                                     container_.memory() + 3 * container_.data_size());
        layout_ = layout_of(container_, item, options_.limits);
        extent_ = {layout_.view.window.width,
                   layout_.view.window.height,
                   {(layout_.is_grey ? 1 : 3) + (layout_.has_alpha ? 1 : 0),
                    integer_sample(layout_.bits)}};
        // The copier comes after the last row, and holds the data twice.
        memory_ = container_.memory() +
                  std::max<std::size_t>(Painter::memory(layout_) +
                                            decoding_memory(layout_, options_.threads),
                                        4 * container_.data_size());
        metadata_ = metadata_of(container_, item, layout_, options_.limits);
        for (const Loss& loss : contents_.losses)
            add_loss(metadata_, loss);
    }

    void read(Rows rows) override {
        if (!painter_)
            painter_.emplace(layout_, [&](const Layout& part) {
                return decode_tiles(container_, part, options_.threads);
            });
        with_integer_type(extent_.format.sample, [&]<typename T>(T) {
            constexpr std::array by_channels{interleave<T, 1>, interleave<T, 2>, interleave<T, 3>,
                                             interleave<T, 4>};
            for (int y = 0; y < rows.count; ++y)
                by_channels.at(extent_.format.channels - 1)(painter_->row(next_row_++), rows[y]);
        });
        if (next_row_ == extent_.height)
            painter_.reset();
    }

private:
    ReadOptions options_;
    Container container_;
    Contents contents_;
    Layout layout_;
    std::optional<Painter> painter_;
    int next_row_ = 0;
};

} // namespace
} // namespace clfilter::heif

namespace clfilter {

FileFormat with_heif_reader(FileFormat format) {
    format.reader = make_reader<heif::Reader>;
    format.copier = copy_heif;
    return format;
}

} // namespace clfilter
