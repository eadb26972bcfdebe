#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clfilter {

/// One of the axes along which the pages of a file lie: t, z, c, or n for unrelated pictures.
struct Axis {
    static constexpr char unnamed = 'q';

    char letter = unnamed;
    int size = 1;

    friend bool operator==(Axis, Axis) = default;
};

/// The outermost comes first.
using Axes = std::vector<Axis>;

/// The places that a user wants along one axis.
struct AxisChoice {
    char letter = 'z';
    std::vector<std::array<int, 2>> ranges; ///< The first and the last of each, from 1.

    /// From 0, and each once. Nothing if one lies beyond `size`.
    [[nodiscard]] std::optional<std::vector<int>> places(int size) const;
};

/// The pages that are taken from a file, as an array. They count from 0, with the last axis running
/// fastest.
struct Stack {
    /// What is taken along one axis.
    struct Part {
        Axis whole;                 ///< As the file describes it.
        char letter = whole.letter; ///< The user may know better.
        std::vector<int> taken;     ///< Empty for all.
        bool is_merged = false;     ///< Whether the one place that is left stands for several.

        [[nodiscard]] int size() const {
            return taken.empty() ? whole.size : static_cast<int>(taken.size());
        }
        [[nodiscard]] int file_place(int place) const {
            return taken.empty() ? place : taken[place];
        }
        /// Whether the array no longer has this axis.
        [[nodiscard]] bool is_dropped() const { return taken.size() == 1; }
        /// The distance between the places that are taken, if they lie evenly and are not merged.
        [[nodiscard]] std::optional<int> step() const;
    };

    std::vector<Part> parts;
    std::string elsewhere;     ///< The letters of the axes that go on in other files.
    bool is_animation = false; ///< Its one axis is time, though it has no name.

    [[nodiscard]] int pages() const;
    /// Whether any page of the file is left out or merged.
    [[nodiscard]] bool is_partial() const;
    /// Whether the user has given another letter to an axis of several places.
    [[nodiscard]] bool is_renamed() const;
    [[nodiscard]] Axes file_axes() const;
    /// The index of the part with this letter.
    [[nodiscard]] std::optional<std::size_t> find(char letter) const;
    /// The same, but a lone axis without a name answers to any letter.
    [[nodiscard]] std::optional<std::size_t> find_or_sole(char letter) const;
    /// The places that are taken along the axis with this letter; 1 if there is none.
    [[nodiscard]] int size_of(char letter) const;

    /// Whether statistics cover the pages along a part unless a filter is told otherwise.
    [[nodiscard]] bool pools_along(const Part& part) const {
        return part.size() > 1 && (part.letter == 'z' || part.letter == 't' ||
                                   (is_animation && part.letter == Axis::unnamed));
    }

    /// Where `page` lies along a part.
    [[nodiscard]] int place_of(int page, std::size_t part) const;
    [[nodiscard]] int file_page(int page) const;

    /// With one page for all those along a part.
    [[nodiscard]] Stack merged(std::size_t part) const;
    /// The page at `place` among those that become page `result` of that.
    [[nodiscard]] int page_along(std::size_t part, int result, int place) const;

    /// "t of 2, z of 30", or "no axis"
    [[nodiscard]] std::string in_words() const;
};

/// What the letters of an array's axes say, if its last ones are those of a page.
struct PageOrder {
    std::string pages;
    char samples = 0;       ///< c or s, or 0 for none.
    bool is_planar = false; ///< Whether the samples come before y.
};

/// Nothing if `letters` do not end as those of a page do, which may have `several_samples`.
std::optional<PageOrder> page_order(std::string_view letters, bool several_samples);

} // namespace clfilter
