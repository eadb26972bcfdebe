#include "base/bytes.hpp"
#include "base/controls.hpp"
#include "base/copy_crew.hpp"
#include "base/sizes.hpp"
#include "codec/array_axes.hpp"
#include "codec/background_writes.hpp"
#include "codec/npy/header.hpp"
#include "codec/npy/layout.hpp"
#include "codec/npy/npy.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace clfilter {
namespace {

/// Rows that are not stored as they come are gathered up to this size, and then spread over the
/// file in windows of it.
constexpr std::size_t gathered_bytes = 2 * mebibyte;

bool is_bool(const Page& page) {
    return page.metadata.codes && page.metadata.codes->is_bool;
}

std::string form_of(const Page& page) {
    return fmt::format("{}x{} with {} {} a pixel", page.extent.width, page.extent.height,
                       page.samples(), is_bool(page) ? "bool" : number_type_name(page.number));
}

ArrayLayout layout_of(const std::vector<ArrayAxis>& axes, const ArrayView& view) {
    std::string roles;
    std::multimap<int, std::size_t> by_rank;
    for (const ArrayAxis& axis : axes) {
        roles += axis.role;
        if (axis.role == 'p')
            by_rank.emplace(axis.rank, by_rank.size());
    }
    ArrayLayout layout(view.form.shape, roles, view.steps);
    const std::vector<ArrayLayout::Run> in_file = std::exchange(layout.pages, {});
    for (const auto& [rank, index] : by_rank)
        layout.pages.push_back(in_file[index]);
    return layout;
}

ArrayForm array_form(const Page& page, const std::vector<ArrayAxis>& axes) {
    ArrayForm form{page.number, is_bool(page)};
    for (const ArrayAxis& axis : axes)
        form.shape.push_back(axis.size);
    return form;
}

void expect_alike(const Page& page, const std::string& first, const AtomicFile& file) {
    if (form_of(page) != first)
        file.fail(
            fmt::format(
                "the pages of an array must be alike, but the first is {} and a later one {}",
                first, form_of(page)),
            page.metadata.codes && page.metadata.codes->are_labels
                ? fmt::format("make them so, as with {} resize:cover=WxH {} 16", Control::filter,
                              Control::depth)
                : fmt::format("make them so, as with {0} resize:cover=WxH {0} rgb {0} depth:8",
                              Control::filter));
}

/// Writes to a caller's memory.
class HeldWriter : public RowWriter {
public:
    HeldWriter(AtomicFile& none, const Page& page, const WriteOptions& options)
        : none_(none), form_(form_of(page)), size_(size_of(page.number)),
          threads_(options.threads) {
        const std::vector<ArrayAxis> axes = array_axes(page, options.axes, none);
        room_ = options.room(array_form(page, axes));
        layout_ = layout_of(axes, room_.view);
    }

    void add(const Page& page) override {
        expect_alike(page, form_, none_);
        ++page_;
        y_ = 0;
    }

    void write(ConstRows rows) override {
        const std::uint64_t start = layout_.start_of(page_);
        share_copy(rows.count, rows.row_bytes, threads_, [&](int first, int end) {
            for (int i = first; i < end; ++i)
                if (const std::uint64_t y = y_ + i; y >= room_.first_row && y < room_.end_row)
                    store(rows[i], start + (y - room_.first_row) * layout_.rows.step);
        });
        y_ += rows.count;
    }

private:
    void store(std::span<const std::uint8_t> row, std::uint64_t start) const {
        const Strided<std::uint8_t> numbers{room_.view.data, size_};
        const ArrayLayout::Run& samples = layout_.samples;
        if (layout_.is_interleaved()) {
            std::memcpy(numbers.at(start), row.data(), row.size());
            return;
        }
        for (std::uint64_t c = 0; c < samples.size; ++c)
            copy_numbers({&row[c * size_], samples.size * size_}, size_, layout_.columns.size,
                         {numbers.at(start + c * samples.step), layout_.columns.step * size_});
    }

    const AtomicFile& none_;
    std::string form_;
    std::size_t size_;
    int threads_;
    ArrayRoom room_;
    ArrayLayout layout_;
    std::uint64_t page_ = 0;
    std::uint64_t y_ = 0;
};

class NpyWriter : public RowWriter {
public:
    NpyWriter(AtomicFile& file, const Page& page, const WriteOptions& options)
        : file_(file), form_(form_of(page)), size_(size_of(page.number)), pages_(page.count) {
        const std::vector<ArrayAxis> axes = array_axes(page, options.axes, file);
        header_ = NpyHeader::of(array_form(page, axes));
        counts_pages_ = header_.shape[0] == 0;
        if (std::count(header_.shape.begin() + 1, header_.shape.end(), 0) > 0)
            file.fail("the pages of a pipe cannot be counted ahead, so their axis must come first");
        layout_ = layout_of(axes, ArrayView::packed(header_.form(), nullptr));
        file.write(header_.bytes());
        header_.size = file.size();
        if (pages_ > 1 && options.threads > 1 && is_in_order(page.row_bytes()))
            background_.emplace(file);
    }

    void add(const Page& page) override {
        expect_alike(page, form_, file_);
        ++page_;
        y_ = 0;
    }

    void write(ConstRows rows) override {
        const bool is_direct = is_in_order(rows.row_bytes);
        const int step = is_direct && rows.pitch == rows.row_bytes ? rows.count : 1;
        for (int y = 0; y < rows.count; y += step) {
            const std::string_view bytes = text_of({rows[y].data(), rows.row_bytes * step});
            if (background_)
                background_->write_at(next_offset(), bytes);
            else if (is_direct)
                file_.write_at(next_offset(), bytes);
            else if (gathered_.append(bytes).size() >= gathered_bytes)
                spread();
            y_ += is_direct ? step : 0;
        }
    }

    void finish() override {
        if (!gathered_.empty())
            spread();
        if (background_ && page_ + 1 == pages_) {
            background_->finish();
            background_.reset();
        }
        if (!counts_pages_)
            return;
        ++header_.shape[0];
        file_.write_at(0, header_.bytes());
    }

private:
    /// An axis of the gathered rows, with its steps in bytes.
    struct Walk {
        std::uint64_t size;
        std::uint64_t in_file;
        std::uint64_t in_rows;

        [[nodiscard]] std::uint64_t span() const { return (size - 1) * in_file; }
    };

    [[nodiscard]] bool is_in_order(std::size_t row_bytes) const {
        return layout_.is_interleaved() && layout_.rows.step * size_ == row_bytes;
    }

    [[nodiscard]] std::uint64_t next_offset() const {
        return header_.size + (layout_.start_of(page_) + y_ * layout_.rows.step) * size_;
    }

    void spread() {
        const std::uint64_t pixel = layout_.samples.size * size_;
        const std::uint64_t row = layout_.columns.size * pixel;
        const std::uint64_t rows = gathered_.size() / row;
        std::array<Walk, 3> walks{{{rows, layout_.rows.step * size_, row},
                                   {layout_.columns.size, layout_.columns.step * size_, pixel},
                                   {layout_.samples.size, layout_.samples.step * size_, size_}}};
        std::ranges::sort(walks, std::greater(), [](const Walk& walk) {
            return walk.size > 1 ? walk.in_file : UINT64_MAX;
        });
        const auto& [outer, middle, inner] = walks;
        const std::uint64_t first = next_offset();
        const std::uint64_t end = first + outer.span() + middle.span() + inner.span() + size_;
        for (std::uint64_t i = 0; i < outer.size; ++i) {
            for (std::uint64_t j = 0; j < middle.size; ++j) {
                const char* from = &gathered_[i * outer.in_rows + j * middle.in_rows];
                std::uint64_t at = first + i * outer.in_file + j * middle.in_file;
                for (std::uint64_t k = 0; k < inner.size; ++k, at += inner.in_file) {
                    if (at + size_ > window_start_ + window_.size())
                        move_window(at, std::min<std::uint64_t>(gathered_bytes, end - at));
                    std::copy_n(from + k * inner.in_rows, size_, &window_[at - window_start_]);
                }
            }
        }
        move_window(0, 0);
        y_ += rows;
        gathered_.clear();
    }

    void move_window(std::uint64_t start, std::size_t size) {
        if (!window_.empty())
            file_.write_at(window_start_, window_);
        window_start_ = start;
        window_.assign(size, '\0');
        if (start < file_.size())
            file_.read_at(start, window_.data(), size);
    }

    AtomicFile& file_;
    std::string form_;
    std::size_t size_;
    std::uint64_t pages_; ///< 0 if they are not known.
    NpyHeader header_;
    ArrayLayout layout_;
    bool counts_pages_ = false; ///< Whether the first axis grows with each page.
    std::uint64_t page_ = 0;
    std::uint64_t y_ = 0; ///< The first row that is not in the file yet.
    std::string gathered_;
    std::string window_;
    std::uint64_t window_start_ = 0;
    std::optional<BackgroundWrites> background_;
};

} // namespace

FileFormat npy_format() {
    return {.name = "NPY",
            .extensions = {"npy"},
            .recognizes = is_npy,
            .reader = open_npy_reader,
            .writer = make_writer<NpyWriter>,
            .numbers = FileFormat::Numbers::any,
            .is_for_numbers = true,
            .is_array = true,
            .holds_pages = true,
            .holds_bands = true,
            .holds_codes =
                [](const Codes& codes, PixelFormat) {
                    return codes.palette.empty() && (!codes.is_inverted || codes.is_bool);
                },
            .writer_memory =
                [](const Extent& extent, const WriteOptions& options) {
                    return 3 * std::min(gathered_bytes, extent.row_bytes() * extent.height) +
                           (options.threads > 1 ? BackgroundWrites::most_held : 0);
                }};
}

const FileFormat& array_format() {
    static const FileFormat format = [] {
        FileFormat held = npy_format();
        held.name = "array";
        held.writer = make_writer<HeldWriter>;
        held.writer_memory = nullptr;
        held.has_file = false;
        return held;
    }();
    return format;
}

} // namespace clfilter
