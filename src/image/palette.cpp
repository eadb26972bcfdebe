#include "image/palette.hpp"

#include "base/sizes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>

namespace clfilter {
namespace {

/// More colours are merged with their neighbours before the palette is sought.
constexpr std::size_t most_counted = 1 << 15;
constexpr int refining_rounds = 4;

/// Colour times alpha, and alpha: what is seen of a pixel.
using Shade = std::array<float, 4>;

Shade shade_of(Rgba pixel) {
    const auto alpha = static_cast<float>(pixel[3]);
    const auto seen = [&](int c) { return static_cast<float>(pixel[c]) * alpha / 255; };
    return {seen(0), seen(1), seen(2), alpha};
}

float distance_between(const Shade& a, const Shade& b) {
    const auto square = [&](int c) { return (a[c] - b[c]) * (a[c] - b[c]); };
    return square(0) + square(1) + square(2) + square(3);
}

/// Some pixels, as their sums.
struct Cluster {
    double count = 0;
    std::array<double, 4> sums{};
    std::array<double, 4> squares{};

    void add(const Cluster& other) {
        count += other.count;
        for (int c = 0; c < 4; ++c) {
            sums[c] += other.sums[c];
            squares[c] += other.squares[c];
        }
    }
    static Cluster of(Rgba pixel) {
        Cluster one{1};
        const Shade shade = shade_of(pixel);
        for (int c = 0; c < 4; ++c)
            one.squares[c] = (one.sums[c] = shade[c]) * shade[c];
        return one;
    }
    [[nodiscard]] Shade mean() const {
        const auto of = [&](int c) { return static_cast<float>(sums[c] / count); };
        return {of(0), of(1), of(2), of(3)};
    }
    [[nodiscard]] double error(int c) const { return squares[c] - sums[c] * sums[c] / count; }
    [[nodiscard]] Rgba colour() const {
        const auto level = [](double value) {
            return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0, 255.0)));
        };
        const auto straight = [&](int c) {
            return level(sums[3] > 0 ? 255 * sums[c] / sums[3] : 0);
        };
        return {straight(0), straight(1), straight(2), level(sums[3] / count)};
    }
};

/// Clear, translucent and opaque pixels never share a colour.
int kind_of(Rgba pixel) {
    return pixel[3] == 0 ? 0 : pixel[3] < 255 ? 1 : 2;
}

/// By kind. Colours that differ only in their lowest bits are one, as far as that is needed.
std::array<std::vector<Cluster>, 3> clusters_in(std::span<const Rgba> pixels) {
    for (int dropped = 0;; ++dropped) {
        const std::uint32_t mask = 0x01010101U * (0xFFU << dropped & 0xFF);
        std::unordered_map<std::uint64_t, std::size_t> places;
        std::array<std::vector<Cluster>, 3> clusters;
        for (auto pixel = pixels.begin(); pixel != pixels.end() && places.size() <= most_counted;
             ++pixel) {
            const int kind = kind_of(*pixel);
            const std::uint64_t key =
                kind == 0 ? 0
                          : std::uint64_t{4} * (std::bit_cast<std::uint32_t>(*pixel) & mask) + kind;
            const auto [place, is_new] = places.try_emplace(key, clusters[kind].size());
            (is_new ? clusters[kind].emplace_back() : clusters[kind][place->second])
                .add(Cluster::of(*pixel));
        }
        if (places.size() <= most_counted)
            return clusters;
    }
}

struct Group {
    std::span<Cluster> members;
    int kind = 0;
    Cluster total;

    Group(std::span<Cluster> members, int kind) : members(members), kind(kind) {
        for (const Cluster& member : members)
            total.add(member);
    }
    [[nodiscard]] double error() const {
        return members.size() < 2
                   ? -1
                   : total.error(0) + total.error(1) + total.error(2) + total.error(3);
    }
};

/// Cuts the group with the largest error at its mean, along the channel that has most of it.
void split_groups(std::vector<Group>& groups, int most) {
    while (std::ssize(groups) < most) {
        Group& worst = *std::ranges::max_element(groups, {}, &Group::error);
        if (worst.members.size() < 2)
            return;
        const int c = std::max({0, 1, 2, 3}, [&](int a, int b) {
            return worst.total.error(a) < worst.total.error(b);
        });
        const auto along = [c](const Cluster& member) { return member.mean()[c]; };
        const std::span<Cluster> members = worst.members;
        std::ranges::stable_sort(members, {}, along);
        const std::size_t cut = std::clamp<std::size_t>(
            std::ranges::upper_bound(members, along(worst.total), {}, along) - members.begin(), 1,
            members.size() - 1);
        const int kind = worst.kind;
        worst = {members.first(cut), kind};
        groups.emplace_back(members.subspan(cut), kind);
    }
}

/// Finds the nearest of some shades, among those of a pixel's kind if there are any.
class Nearest {
public:
    void add(const Shade& shade, int kind) {
        for (const int list : {kind, 3})
            lists_[list].emplace_back(shade, count_);
        ++count_;
    }

    [[nodiscard]] int to(const Shade& shade, int kind) const {
        const auto& list = lists_[lists_[kind].empty() ? 3 : kind];
        std::pair best{distance_between(list[0].first, shade), list[0].second};
        for (const auto& [other, index] : list)
            if (const float distance = distance_between(other, shade); distance < best.first)
                best = {distance, index};
        return best.second;
    }

private:
    std::array<std::vector<std::pair<Shade, int>>, 4> lists_; ///< By kind, and then all.
    int count_ = 0;
};

std::vector<Rgba> chosen_colours(std::span<const Rgba> pixels, int most) {
    auto clusters = clusters_in(pixels);
    std::vector<Group> groups;
    for (const int kind : {2, 0, 1})
        if (!clusters[kind].empty() && std::ssize(groups) < most)
            groups.emplace_back(clusters[kind], kind);
    split_groups(groups, most);
    // Each colour moves to the mean of what is nearest to it.
    for (int round = 0; round < refining_rounds; ++round) {
        Nearest nearest;
        for (const Group& group : groups)
            nearest.add(group.total.mean(), group.kind);
        std::vector<Cluster> totals(groups.size());
        for (const Group& group : groups)
            for (const Cluster& member : group.members)
                totals[nearest.to(member.mean(), group.kind)].add(member);
        for (std::size_t i = 0; i < groups.size(); ++i)
            groups[i].total = totals[i].count > 0 ? totals[i] : groups[i].total;
    }
    std::vector<Rgba> colours(groups.size());
    std::ranges::transform(groups, colours.begin(),
                           [](const Group& group) { return group.total.colour(); });
    return colours;
}

/// Empty if there are more than `most`.
std::vector<Rgba> own_colours(std::span<const Rgba> pixels, int most) {
    std::vector<Rgba> colours;
    for (std::size_t at = 0; at < pixels.size(); ++at) {
        if (at > 0 && pixels[at] == pixels[at - 1])
            continue;
        const auto place =
            std::ranges::lower_bound(colours, std::bit_cast<std::uint32_t>(pixels[at]), {},
                                     std::bit_cast<std::uint32_t, Rgba>);
        if (place != colours.end() && *place == pixels[at])
            continue;
        if (std::ssize(colours) == most)
            return {};
        colours.insert(place, pixels[at]);
    }
    return colours;
}

} // namespace

Indexed with_palette(std::span<const Rgba> pixels, int most) {
    Indexed result{own_colours(pixels, most), std::vector<std::uint8_t>(pixels.size())};
    std::vector<Rgba>& palette = result.palette;
    result.is_exact = pixels.empty() || !palette.empty();
    if (!result.is_exact)
        palette = chosen_colours(pixels, most);
    std::ranges::stable_sort(palette, {}, [](Rgba colour) { return colour[3]; });
    Nearest nearest;
    for (const Rgba colour : palette)
        nearest.add(shade_of(colour), kind_of(colour));

    constexpr int memo_bits = 16;
    std::vector<std::pair<Rgba, int>> memo(1 << memo_bits, {{}, -1});
    for (std::size_t at = 0; at < pixels.size(); ++at) {
        const Rgba pixel = pixels[at];
        auto& [known, index] =
            memo[std::bit_cast<std::uint32_t>(pixel) * 0x9E3779B1U >> (32 - memo_bits)];
        if (index < 0 || known != pixel)
            index = result.is_exact
                        ? static_cast<int>(std::ranges::find(palette, pixel) - palette.begin())
                        : nearest.to(shade_of(pixel), kind_of(pixel));
        known = pixel;
        result.indices[at] = static_cast<std::uint8_t>(index);
    }
    return result;
}

void append_pixels(std::vector<Rgba>& pixels, ConstRows rows, PixelFormat format) {
    for (int y = 0; y < rows.count; ++y)
        for (auto row = rows[y]; !row.empty(); row = row.subspan(format.channels))
            pixels.push_back(
                {row[0], row[1], row[2], format.has_alpha() ? row[3] : std::uint8_t{255}});
}

std::size_t palette_memory(const Extent& extent) {
    return (4 * sizeof(Rgba) + 2) * extent.pixels() + 12 * mebibyte;
}

} // namespace clfilter
