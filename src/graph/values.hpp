#pragma once

#include "base/hash.hpp"
#include "base/scalar.hpp"
#include "image/codes.hpp"
#include "image/missing.hpp"
#include "image/placement.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>

// What passes take and make.

namespace clfilter {

/// A pass's place in its graph, which also stands for the value that it makes.
using NodeId = int;

/// What the floats of a plane stand for.
enum class Meaning {
    shades,        ///< White is 1, as far as is known.
    counts,        ///< They are a file's floats, or integers that kept their numbers.
    file_integers, ///< Counts of a file, which they are written back as.
};

class Graph;
struct Plane;

/// The further bands of a picture, for a chain in which they meet. One costs nothing until a filter
/// asks for it.
struct FurtherBands {
    int count = 0;
    int before_alpha = 0;
    int other_pages = 0; ///< The further channels of a stack, which are out of reach.
    /// Adds the passes for one, counted from 1.
    std::function<Plane(Graph&, int band)> add;
    bool are_named = false; ///< Whether it is the user, and not the file, who calls them bands.
};

/// A picture on the device. Its rows stream: only those that a pass still needs are kept.
struct Plane : Extent {
    NodeId node = 0;
    Placement placement; ///< Where it lies in the source that it comes from.
    Shrinking shrinking; ///< Only a source has any; see `Definition::most_shrinking`.
    Meaning meaning = Meaning::shades;
    /// A pass does not hand these on: the step of a chain does, by what its filter declares.
    std::optional<Missing> missing;
    bool has_unit = false; ///< Whether its numbers still measure what those of the input do.
    std::shared_ptr<const FurtherBands> bands;
    int band = 0; ///< If it is one sample of the input's pixels: that one's number, from 1.
    std::shared_ptr<const Codes> codes;

    /// For a filter that moves pixels, to say where its result lies in its input.
    [[nodiscard]] Plane placed(const Placement& in_input) const {
        return {*this, node, placement.then(in_input), {}, meaning};
    }
    /// For a filter whose result has white at 1, whatever it was given.
    [[nodiscard]] Plane as_shades() const { return {*this, node, placement}; }
    /// For one whose result has fractions that matter.
    [[nodiscard]] Plane as_fractions() const {
        return {*this, node, placement, {}, std::min(meaning, Meaning::counts)};
    }
};

struct ArrayExtent {
    Scalar element = Scalar::u8;
    std::size_t count = 1;

    [[nodiscard]] std::size_t bytes() const { return count * size_of(element); }
};

/// Numbers on the device that are no picture, such as a histogram. They are made all at once.
struct Array : ArrayExtent {
    NodeId node = 0;
};

/// The numbers in an array's bytes.
template <typename T>
std::vector<T> numbers_of(const Bytes& bytes) {
    std::vector<T> numbers(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(numbers.data()));
    return numbers;
}

/// An array that the host knows in advance, such as weights. Copies share the numbers.
struct Table : ArrayExtent {
    /// Tables with equal keys have equal bytes, so the device needs only the first of them.
    std::string key;
    /// Writes all of the bytes, which are aligned for any number.
    std::function<void(std::uint8_t* to)> fill;
    bool is_held = false; ///< Whether the host holds them already, and `fill` only copies.

    /// `values` must not be empty.
    template <typename T>
    static Table of(const std::vector<T>& values) {
        const std::size_t bytes = values.size() * sizeof(T);
        const auto held = std::make_shared<const std::string>(
            reinterpret_cast<const char*>(values.data()), bytes);
        return {{scalar_of<T>(), bytes / size_of(scalar_of<T>())},
                digest(*held),
                [held](std::uint8_t* to) { held->copy(reinterpret_cast<char*>(to), held->size()); },
                true};
    }
};

} // namespace clfilter
