#include "runtime/projector.hpp"

#include "base/bytes.hpp"
#include "base/controls.hpp"
#include "base/text.hpp"
#include "codec/sample_choice.hpp"
#include "filters/passes/missing.hpp"
#include "image/convert.hpp"

#include <cmath>

namespace clfilter {

struct Projector::Held {
    std::string name;
    std::shared_ptr<const Stack> stack;
    std::vector<std::pair<Page, std::uint64_t>> pages; ///< Each with the offset of its rows.
    Spool rows;
};

namespace {

using Method = Projection::Method;

class HeldReader : public RowReader {
public:
    HeldReader(std::shared_ptr<const Projector::Held> held, const ReadOptions& options)
        : held_(std::move(held)), first_band_(options.first_band()) {
        pages_ = static_cast<int>(held_->pages.size());
        HeldReader::turn_to(0);
    }

    void turn_to(int page) override {
        page_ = page;
        HeldReader::choose_band(first_band_);
    }

    void choose_band(std::optional<int> band) override {
        const auto& [page, offset] = held_->pages.at(page_);
        metadata_ = page.metadata;
        const SampleChoice choice(page.extent.format, band, metadata_);
        extent_ = page.extent.with(choice.format);
        positions_ = choice.positions;
        offset_ = offset;
        row_.resize(memory_ = page.row_bytes());
    }

    void read(Rows rows) override {
        const auto size = static_cast<std::size_t>(extent_.format.sample_bytes());
        for (int y = 0; y < rows.count; ++y, offset_ += row_.size()) {
            if (held_->rows.read_at(offset_, row_.data(), row_.size()) < 0)
                throw Error(Fault::file, About{held_->name}, "{}", system_cause());
            for (int c = 0; c < extent_.format.channels; ++c)
                read_numbers({&row_[positions_[c] * size], row_.size() / extent_.width},
                             scalar_for(extent_.format.sample), extent_.width,
                             {&rows[y][c * size], size * extent_.format.channels});
        }
    }

private:
    std::shared_ptr<const Projector::Held> held_;
    std::optional<int> first_band_;
    int page_ = 0;
    std::array<int, 4> positions_{};
    std::uint64_t offset_ = 0;
    Bytes row_;
};

/// Where alpha lies among the samples of a pixel, or -1.
int alpha_position(const Page& page) {
    const PixelFormat format = page.extent.format;
    return format.has_alpha() ? format.colours() + page.metadata.bands_before_alpha : -1;
}

std::string numbers_in_words(const Page& page) {
    const Metadata& metadata = page.metadata;
    return fmt::format(
        "{}x{} with {} {} a pixel{}", page.extent.width, page.extent.height, page.samples(),
        number_type_name(metadata.number.value_or(page.number)),
        metadata.missing ? fmt::format(" and the missing value {}", metadata.missing->value) : "");
}

double merged(Method method, double sum, double sample) {
    if (method == Method::max)
        return sample > sum || std::isnan(sample) ? sample : sum;
    if (method == Method::min)
        return sample < sum || std::isnan(sample) ? sample : sum;
    return sum + sample;
}

} // namespace

std::optional<std::size_t> projected_part(const Stack& stack, const Projection& projection,
                                          const std::string& name) {
    const std::optional<std::size_t> z = stack.find('z');
    const bool has_z = z ? !stack.parts[*z].is_merged : contains(stack.elsewhere, "z");
    const char letter = projection.axis != 0 ? projection.axis : has_z ? 'z' : 't';
    if (contains(stack.elsewhere, {&letter, 1}))
        throw Error(Fault::file, About{name},
                    "project cannot reach along {}, which goes on in the other files of its set",
                    letter)
            .with_hint("first make one stack of them with {}", Control::join);
    const std::optional<std::size_t> part = stack.find_or_sole(letter);
    if (!part && stack.pages() > 1)
        throw Error(Fault::file, About{name}, "project finds no axis {}: its pages lie along {}",
                    projection.axis != 0 ? std::string{letter} : "z or t", stack.in_words())
            .with_hint("{} names them", Control::axes);
    return part;
}

Projector::Projector(std::string name, const Stack& stack, std::size_t part, Method method,
                     const Limits& limits)
    : name_(std::move(name)), method_(method), depth_(stack.parts[part].size()),
      held_(std::make_shared<Held>(Held{name_,
                                        std::make_shared<const Stack>(stack.merged(part)),
                                        {},
                                        Spool(limits.spool_bytes() / 8)})),
      sums_(limits.spool_bytes()) {}

void Projector::add(const Page& page) {
    y_ = 0;
    if (pages_done_ % depth_ != 0) {
        if (const std::string own = numbers_in_words(page); own != form_)
            throw Error(Fault::file, About{name_},
                        "project needs pages that are alike, but one is {} and another {}", form_,
                        own);
        return;
    }
    form_ = numbers_in_words(page);
    Metadata& metadata = held_->pages.emplace_back(page, held_->rows.size()).first.metadata;
    metadata.page = pages_done_ / depth_;
    if (metadata.stack)
        metadata.stack = held_->stack;
    metadata.bilevel &= method_ == Method::max || method_ == Method::min;
    metadata.has_unit &= method_ != Method::sum;
    if (method_ == Method::sum && metadata.number != Scalar::f64)
        metadata.number = Scalar::f32;
    row_ = Image({page.extent.width * page.samples(), 1, {1, page.extent.format.sample}});
    sum_row_.resize(std::size_t{2} * row_.width());
}

void Projector::write(ConstRows rows) {
    const int place = pages_done_ % depth_;
    const std::size_t bytes = sum_row_.size() * sizeof(double);
    for (int y = 0; y < rows.count; ++y, ++y_) {
        copy_rows(rows.slice(y, 1), row_.rows());
        if (place == 0)
            std::ranges::fill(sum_row_, 0);
        else if (sums_.read_at(y_ * bytes, sum_row_.data(), bytes) < 0)
            fail_to_hold();
        take_row();
        if (place + 1 == depth_)
            keep_result_row();
        else if (!sums_.write_at(y_ * bytes, {reinterpret_cast<char*>(sum_row_.data()), bytes}))
            fail_to_hold();
    }
}

void Projector::take_row() {
    const Page& page = held_->pages.back().first;
    const std::optional<Missing>& missing = page.metadata.missing;
    const int alpha = alpha_position(page);
    const auto samples = static_cast<std::size_t>(page.samples());
    widen_samples(row_, samples_);
    double* const counts = &sum_row_[samples_.size()];
    for (std::size_t i = 0; i < samples_.size(); ++i) {
        const double sample = samples_[i];
        if (missing && missing->marks(sample) && static_cast<int>(i % samples) != alpha)
            continue;
        sum_row_[i] = counts[i]++ == 0 ? sample : merged(method_, sum_row_[i], sample);
    }
}

void Projector::keep_result_row() {
    const Page& page = held_->pages.back().first;
    const std::optional<Missing>& missing = page.metadata.missing;
    const Confusable confusable = confusable_with(missing.value_or(Missing()));
    for (int i = 0; i < row_.width(); ++i) {
        const double count = sum_row_[row_.width() + i];
        const bool is_alpha = i % page.samples() == alpha_position(page);
        const bool is_mean = method_ == Method::mean || (method_ == Method::sum && is_alpha);
        double value = count == 0 ? missing.value_or(Missing()).value
                       : is_mean  ? sum_row_[i] / count
                                  : sum_row_[i];
        if (count > 0 && !is_alpha && value >= confusable.low && value <= confusable.high)
            value = confusable.nearby;
        row_.set_value(i, 0, 0, row_.format().is_float() ? value : std::nearbyint(value));
    }
    if (!held_->rows.append(text_of(row_.bytes())))
        fail_to_hold();
}

void Projector::fail_to_hold() const {
    throw Error(Fault::file, About{name_}, "no temporary copy of its projection can be made: {}",
                system_cause());
}

ImageReader::Results Projector::results() const {
    return {held_->stack, [held = held_](const ReadOptions& options) {
                return std::make_unique<HeldReader>(held, options);
            }};
}

} // namespace clfilter
