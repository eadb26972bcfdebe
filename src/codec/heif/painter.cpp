#include "codec/heif/painter.hpp"

namespace clfilter::heif {
namespace {

constexpr int alpha_channel = 3;

std::vector<int> channels_of(const Layout& layout) {
    std::vector<int> channels = layout.is_grey ? std::vector{0} : std::vector{0, 1, 2};
    if (layout.has_alpha)
        channels.push_back(alpha_channel);
    return channels;
}

bool is_placed_as_stored(const Layout& layout) {
    return layout.view.orientation() == 1 && layout.place.width == layout.view.width() &&
           layout.place.height == layout.view.height();
}

/// Two neighbouring samples along one side, and the share of the second.
struct Tap {
    /// For sample `at` of `count`, which cover `stored` samples.
    Tap(int at, int count, int stored, bool mirrors) {
        const double centre = ((mirrors ? count - 1 - at : at) + 0.5) * stored / count - 0.5;
        const double inside = std::clamp(centre, 0.0, stored - 1.0);
        first = static_cast<std::size_t>(inside);
        second = std::min<std::size_t>(first + 1, stored - 1);
        share = static_cast<float>(inside - static_cast<double>(first));
    }

    [[nodiscard]] float mix(float a, float b) const { return a + share * (b - a); }

    std::size_t first;
    std::size_t second;
    float share;
};

} // namespace

/// A picture inside another: turned, and scaled to its place.
class Painter::Part {
public:
    Part(const Layout& part, const TileDecoder& decode)
        : layout(part), painter_(part, decode), channels_(channels_of(part)) {
        if (is_placed_as_stored(layout))
            return;
        const Window& window = layout.view.window;
        for (const int c : channels_) {
            whole_[c].reserve(Extent{window.width, window.height}.pixels());
            row_[c].resize(layout.place.width);
        }
        for (int y = 0; y < window.height; ++y) {
            const FloatRow& stored = painter_.row(y);
            for (const int c : channels_)
                whole_[c].insert(whole_[c].end(), stored[c].begin(), stored[c].end());
        }
    }

    const FloatRow& row(int y) {
        if (whole_[0].empty())
            return painter_.row(y);
        const View& view = layout.view;
        const Window& place = layout.place;
        const bool swaps = view.swaps_axes;
        for (int x = 0; x < place.width; ++x) {
            const Tap across(swaps ? y : x, swaps ? place.height : place.width, view.window.width,
                             view.mirrors_columns);
            const Tap down(swaps ? x : y, swaps ? place.width : place.height, view.window.height,
                           view.mirrors_rows);
            for (const int c : channels_) {
                const float* upper = &whole_[c][down.first * view.window.width];
                const float* lower = &whole_[c][down.second * view.window.width];
                row_[c][x] = down.mix(across.mix(upper[across.first], upper[across.second]),
                                      across.mix(lower[across.first], lower[across.second]));
            }
        }
        return row_;
    }

    const Layout& layout;

private:
    Painter painter_;
    std::vector<int> channels_;
    std::array<std::vector<float>, 4> whole_;
    FloatRow row_;
};

Painter::Painter(const Layout& layout, const TileDecoder& decode) : layout_(layout) {
    if (!layout.tiles.empty()) {
        planes_ = decode(layout);
        converter_ = ColourConverter::of(layout.sampling(), layout.codes);
    }
    for (const Layout& part : layout.parts)
        parts_.emplace_back(part, decode);
    for (const Layout& alpha : layout.alpha)
        alpha_.emplace_back(alpha, decode);
    for (std::vector<float>& channel : row_)
        channel.resize(layout.view.window.width);
}

Painter::Painter(Painter&&) noexcept = default;
Painter::~Painter() = default;

std::size_t Painter::memory(const Layout& layout) {
    constexpr std::size_t float_rows = 12;
    std::size_t bytes = sizeof(Layout) + 2 * sizeof(Part) +
                        float_rows * sizeof(float) * std::max(layout.width, layout.place.width) +
                        (layout.tiles.empty() ? 0 : Planes::memory(layout.sampling()));
    for (const auto* list : {&layout.parts, &layout.alpha}) {
        for (const Layout& part : *list) {
            bytes += memory(part);
            if (!is_placed_as_stored(part))
                bytes += sizeof(float) * channels_of(part).size() * part.width * part.height;
        }
    }
    return bytes;
}

const FloatRow& Painter::row(int y) {
    if (planes_)
        converter_->convert(*planes_, layout_.view.window, y, row_);
    else
        compose(layout_.view.window.top + y);
    if (!alpha_.empty())
        apply_alpha(y);
    return row_;
}

void Painter::compose(int y) {
    const Window& window = layout_.view.window;
    for (std::size_t c = 0; c < row_.size(); ++c)
        std::ranges::fill(row_[c], layout_.fill.at(c));
    for (Part& part : parts_) {
        const Window& place = part.layout.place;
        if (y < place.top || y >= place.top + place.height)
            continue;
        const FloatRow& over = part.row(y - place.top);
        const int shift = place.left - window.left;
        for (int x = std::max(shift, 0); x < std::min(shift + place.width, window.width); ++x) {
            const float cover = part.layout.has_alpha ? over[alpha_channel][x - shift] : 1;
            const float under = row_[alpha_channel][x] * (1 - cover);
            const float share = under > 0 ? cover / (cover + under) : 1;
            row_[alpha_channel][x] = cover + under;
            for (int c = 0; c < 3; ++c)
                row_[c][x] =
                    share * over[part.layout.is_grey ? 0 : c][x - shift] + (1 - share) * row_[c][x];
        }
    }
}

void Painter::apply_alpha(int y) {
    const std::vector<float>& alpha = alpha_[0].row(y)[0];
    for (std::size_t x = 0; x < alpha.size(); ++x)
        row_[alpha_channel][x] = planes_ ? alpha[x] : alpha[x] * row_[alpha_channel][x];
    for (int c = 0; layout_.is_premultiplied && c < (layout_.is_grey ? 1 : 3); ++c)
        for (std::size_t x = 0; x < alpha.size(); ++x)
            row_[c][x] = alpha[x] > 0 ? std::min(row_[c][x] / alpha[x], 1.0F) : 0;
}

} // namespace clfilter::heif
