#include "base/bytes.hpp"
#include "base/controls.hpp"
#include "base/copy_crew.hpp"
#include "base/text.hpp"
#include "codec/file_parts.hpp"
#include "codec/npy/header.hpp"
#include "codec/npy/layout.hpp"
#include "codec/npy/npy.hpp"
#include "codec/sample_choice.hpp"
#include "codec/stored_rows.hpp"

#include <algorithm>
#include <atomic>

namespace clfilter {
namespace {

constexpr std::uint64_t most_pages = 1'000'000;
constexpr std::uint64_t most_channels = 4;
constexpr std::uint64_t most_array_bands = 65535;

/// The letters of an array that the user has not described.
std::string usual_letters(const NpyHeader& header) {
    const std::uint64_t last = header.shape.back();
    if (header.shape.size() == 2 || last > most_channels)
        return std::string(header.shape.size() - 2, Axis::unnamed) + "yx";
    const bool is_colour =
        last == 3 || (last == 4 && header.number == Scalar::u8 && !header.is_bool);
    return std::string(header.shape.size() - 3, Axis::unnamed) + (is_colour ? "yxs" : "yxc");
}

/// How the axes were taken, if they are often meant in another way; or else nothing.
std::string doubt_about(const NpyHeader& header, bool has_channels, bool may_have_alpha) {
    const auto side = [&](std::size_t from_end) {
        return header.shape[header.shape.size() - from_end];
    };
    if (header.shape.size() < 3)
        return "";
    if (has_channels && side(3) <= most_channels && side(2) > most_channels)
        return "the last axis is taken for channels, and not for columns";
    if (has_channels && may_have_alpha)
        return "all channels are taken for bands (yxc), and none for colour or alpha (yxs)";
    if (!has_channels && (side(3) == 3 || side(3) == 4))
        return fmt::format("the axis of {} is taken for grey pages, and not for colours", side(3));
    if (!has_channels && side(1) <= 16 && side(1) < std::min(side(2), side(3)))
        return fmt::format("the last axis is taken for {} columns, and not for bands", side(1));
    return "";
}

/// A row of a CPU device lies in the caches of other cores, and to take it from them one line after
/// another takes longer than the copy. A long row would be gone again before its turn.
void prepare_to_write([[maybe_unused]] std::span<std::uint8_t> row) {
#if defined(__x86_64__)
    constexpr std::size_t cache_line = 64;
    constexpr std::size_t longest_row = 4096;
    for (std::size_t at = 0; row.size() <= longest_row && at < row.size(); at += cache_line)
        asm volatile("prefetchw %0" : : "m"(row[at])); // GCC drops a loop of only its built-in.
#endif
}

class NpyReader : public RowReader {
public:
    NpyReader(InputFile& file, const ReadOptions& options)
        : file_(file), held_(file.array()),
          header_(held_ ? NpyHeader::of(held_->form) : read_npy_header(file)),
          first_band_(options.first_band()), threads_(held_ ? options.threads : 1) {
        if (header_.shape.size() < 2 || std::ranges::count(header_.shape, 0) > 0)
            file_.fail(fmt::format("an array of shape {} is no picture", header_.shape_text()));
        take_shape(options.axes.empty() ? usual_letters(header_) : options.axes);
        options.limits.check_size(file.name(), extent_);
        if (const std::string doubt =
                doubt_about(header_, contains(page_.array_order, "x1") || layout_.samples.size > 1,
                            held_ && page_.bands > 0);
            !doubt.empty() && options.axes.empty())
            page_.assumptions.push_back(fmt::format(
                "its shape {} is read as {} of {}: {}; {} says what they are", header_.shape_text(),
                counted(pages_, "page"), extent_.name(), doubt, Control::axes));
        if (picture_.is_float())
            page_.number = header_.number;
        if (const Codes codes{.type = header_.number,
                              .highest = header_.is_bool ? 1 : 0,
                              .is_bool = header_.is_bool};
            codes.is_bool || codes.is_wide())
            codes_ = codes;
        page_.bilevel = header_.is_bool && layout_.samples.size == 1;
        if (header_.is_bool)
            add_loss(page_,
                     {Loss::Kind::showing, "its type, bool: false and true become 0 and 255"});
        bytes_ = checked_product(size_ * layout_.samples.size * extent_.pixels(), pages_);
        if (!held_)
            find_numbers(options);
        NpyReader::turn_to(0);
    }

    void turn_to(int page) override {
        start_ = layout_.start_of(page);
        NpyReader::choose_band(first_band_);
    }

    void choose_band(std::optional<int> band) override {
        metadata_ = page_;
        const SampleChoice choice(picture_, band, metadata_, taken_bands_);
        extent_.format = choice.format;
        positions_ = choice.positions;
        y_ = 0;
    }

    void give_codes() override { extent_.format.sample = moved_sample(header_.number); }

    void read(Rows rows) override {
        std::atomic<bool> is_exact = true;
        share_copy(rows.count, rows.row_bytes, threads_, [&](int first, int end) {
            for (int i = first; i < end; ++i) {
                if (held_ && i + 2 < end)
                    prepare_to_write(rows[i + 2]);
                if (!read_row(y_ + i, rows[i].data()))
                    is_exact = false;
                if (header_.is_bool)
                    for (std::uint8_t& sample : rows[i])
                        sample = sample != 0 ? 255 : 0;
            }
        });
        y_ += rows.count;
        if (!is_exact)
            note_rounding(metadata_);
    }

private:
    void take_shape(const std::string& letters) {
        if (letters.size() != header_.shape.size())
            file_.fail(fmt::format("{} {} does not suit its shape, {}", Control::axes, letters,
                                   header_.shape_text()));
        const char samples = contains(letters, "s") ? 's' : 'c';
        for (std::size_t i = 0; i < letters.size(); ++i) {
            const std::uint64_t side = header_.shape[i];
            const char letter = letters[i];
            const char role = letter == 'y' || letter == 'x' ? letter
                              : letter != samples            ? 'p'
                              : side == 1                    ? '1'
                                                             : 's';
            page_.array_order += role;
            if (role != 'p')
                continue;
            if (side > most_pages / pages_)
                file_.fail(
                    fmt::format("it has more than {} pages, which is the limit", most_pages));
            pages_ *= static_cast<int>(side);
            page_axes_.push_back({letter, static_cast<int>(side)});
        }
        layout_ = held_ ? ArrayLayout(header_.shape, page_.array_order, held_->steps)
                        : ArrayLayout(header_.shape, page_.array_order, header_.is_fortran);
        const std::uint64_t most = samples == 's' ? most_channels : most_array_bands;
        if (layout_.samples.size > most)
            file_.fail(fmt::format("its axis {} has {} places, and the limit is {}", samples,
                                   layout_.samples.size, most));
        const auto count = static_cast<int>(layout_.samples.size);
        picture_ = {samples == 's' ? count : 1, sample_for(header_.number)};
        page_.bands = page_.bands_before_alpha = count - picture_.channels;
        extent_ = {side_from_header(layout_.columns.size), side_from_header(layout_.rows.size),
                   picture_};
    }

    void find_numbers(const ReadOptions& options) {
        if (streams()) {
            const std::size_t line = size_ * line_numbers();
            lines_.assign(layout_.is_interleaved() ? 1 : most_channels,
                          StoredRows(file_, header_.size, line, line));
            memory_ = lines_.size() * lines_[0].memory() + line;
        } else {
            options.limits.check_memory(file_.name(), memory_ = bytes_);
        }
        if (bytes_ > file_.size() - header_.size && (!streams() || !options.lenient))
            file_.fail_truncated();
        if (bytes_ <= file_.size() - header_.size)
            account_for_trailer(file_, header_.size + bytes_, page_);
    }

    /// Whether a row lies in one piece, or each of its channels does.
    [[nodiscard]] bool streams() const {
        return layout_.is_interleaved() || layout_.columns.step == 1;
    }
    [[nodiscard]] std::size_t line_numbers() const {
        return layout_.columns.size * layout_.columns.step;
    }

    /// Where the number with this index is, and behind it the rest of its row.
    const std::uint8_t* numbers_at(std::uint64_t index, std::size_t channel) {
        if (held_)
            return Strided<const std::uint8_t>{held_->data, size_}.at(index);
        const std::size_t in_line = index % line_numbers() * size_;
        if (streams() && channel < lines_.size())
            line_ = lines_[channel][index / line_numbers()];
        if (streams() && !header_.is_big_endian)
            return bytes_of(line_) + in_line;
        if (streams()) {
            numbers_.assign(line_.begin(), line_.end());
            swap_byte_order(numbers_, size_);
            return &numbers_[in_line];
        }
        if (numbers_.empty()) {
            numbers_.resize(bytes_);
            Cursor(file_, header_.size).read(numbers_.data(), bytes_);
            if (header_.is_big_endian)
                swap_byte_order(numbers_, size_);
        }
        return &numbers_[index * size_];
    }

    /// From a held array it changes no member, so threads may share it.
    bool read_row(int y, std::uint8_t* to) {
        const std::uint64_t start = start_ + y * layout_.rows.step;
        const auto channels = static_cast<std::size_t>(extent_.format.channels);
        const auto size = static_cast<std::size_t>(extent_.format.sample_bytes());
        const bool only_moved = extent_.format.sample != picture_.sample;
        if (layout_.is_interleaved() && channels == layout_.samples.size && taken_bands_.empty())
            return read_numbers({numbers_at(start, 0), size_}, header_.number,
                                extent_.row_samples(), {to, size}, only_moved);
        bool is_exact = true;
        for (std::size_t c = 0; c < channels; ++c)
            is_exact &= read_numbers({numbers_at(start + positions_[c] * layout_.samples.step, c),
                                      layout_.columns.step * size_},
                                     header_.number, extent_.width,
                                     {to + c * size, channels * size}, only_moved);
        return is_exact;
    }

    InputFile& file_;
    const ArrayView* held_; ///< Null if the numbers are in the file.
    NpyHeader header_;
    std::optional<int> first_band_;
    int threads_;
    std::size_t size_ = size_of(header_.number);
    std::size_t bytes_ = 0; ///< Of all numbers.
    ArrayLayout layout_;
    PixelFormat picture_; ///< Without the bands.
    Metadata page_;       ///< Of each, before a band is chosen.
    std::array<int, 4> positions_{};
    std::vector<StoredRows> lines_; ///< One for each channel, if those lie apart.
    Bytes numbers_;                 ///< A line of them, or all if the rows do not stream.
    std::string_view line_;
    std::uint64_t start_ = 0;
    int y_ = 0;
};

} // namespace

bool is_one_page(const ArrayForm& form) {
    return form.shape.size() == 2 || (form.shape.size() == 3 && form.shape[2] <= most_channels);
}

std::unique_ptr<RowReader> open_npy_reader(InputFile& file, const ReadOptions& options) {
    return std::make_unique<NpyReader>(file, options);
}

} // namespace clfilter
