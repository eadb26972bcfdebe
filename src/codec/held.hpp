#pragma once

#include "base/scalar.hpp"

#include <functional>
#include <optional>
#include <string>
#include <string_view>

// Inputs and results that lie in a caller's memory.

namespace clfilter {

/// What an array holds, wherever it lies.
struct ArrayForm {
    Scalar number = Scalar::u8;
    bool is_bool = false;
    std::vector<std::uint64_t> shape;

    [[nodiscard]] std::size_t bytes() const;
    /// "(480, 640, 3)"
    [[nodiscard]] std::string shape_text() const;
    /// "(480, 640, 3) of uint8"
    [[nodiscard]] std::string name() const;
    friend bool operator==(const ArrayForm&, const ArrayForm&) = default;
};

/// Numbers in the machine's byte order, which someone else owns.
struct ArrayView {
    ArrayForm form;
    std::uint8_t* data = nullptr;
    std::vector<std::int64_t> steps; ///< For each axis, in numbers.

    /// In C's order, without gaps.
    static ArrayView packed(const ArrayForm& form, std::uint8_t* data);

    /// So many places of the first axis, from `first` on.
    [[nodiscard]] ArrayView slice(std::uint64_t first, std::uint64_t count) const;
    /// Whether the stretches of memory in which the two lie have a byte in common.
    [[nodiscard]] bool may_overlap(const ArrayView& other) const;
    /// `to` has the same form.
    void copy_to(const ArrayView& to) const;
};

/// What stands for an input file.
struct HeldFile {
    std::string_view bytes;
    std::optional<ArrayView> array; ///< In place of those: it is read as its `.npy` would be.
};

/// Where a result goes. Only the rows from `first_row` up to `end_row` are stored, and the first of
/// them is the view's first.
struct ArrayRoom {
    ArrayView view;
    std::uint64_t first_row = 0;
    std::uint64_t end_row = UINT64_MAX;
};

/// Called once the form of a result is known. It may throw.
using FindRoom = std::function<ArrayRoom(const ArrayForm&)>;

} // namespace clfilter
