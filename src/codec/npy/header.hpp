#pragma once

#include "base/scalar.hpp"
#include "codec/input_file.hpp"

#include <string>
#include <vector>

namespace clfilter {

struct NpyHeader {
    Scalar number = Scalar::u8;
    bool is_bool = false;
    bool is_big_endian = false;
    bool is_fortran = false; ///< Whether the first axis runs fastest, and not the last.
    std::vector<std::uint64_t> shape;
    std::uint64_t size = 0; ///< In bytes. The numbers follow.

    static NpyHeader of(const ArrayForm& form) {
        return {.number = form.number, .is_bool = form.is_bool, .shape = form.shape};
    }
    [[nodiscard]] ArrayForm form() const { return {number, is_bool, shape}; }
    [[nodiscard]] std::string shape_text() const { return form().shape_text(); }
    /// For little-endian numbers in C's order. Its length does not depend on the first side.
    [[nodiscard]] std::string bytes() const;
};

/// It takes up to 64 KiB and 32 axes. An Error unless the array is one of plain numbers.
NpyHeader read_npy_header(InputFile& file);

} // namespace clfilter
