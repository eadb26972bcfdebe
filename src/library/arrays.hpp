#pragma once

#include "batch/listing.hpp"

#include <clfilter.h>

// Between the C interface's pictures and ours.

namespace clfilter {

/// Numbers that the library has made, in C's order.
struct OwnedArray {
    ArrayForm form;
    std::shared_ptr<std::uint8_t> numbers;

    /// Its content is undefined.
    static OwnedArray of(const ArrayForm& form);
    static OwnedArray copy_of(const ArrayView& view);

    [[nodiscard]] ArrayView view() const { return ArrayView::packed(form, numbers.get()); }
    /// It keeps the numbers until `clfilter_free`.
    [[nodiscard]] clfilter_array for_caller() const;
};

/// A usage Error about `name` unless it is well formed.
ArrayView view_of(const clfilter_array& array, const std::string& name);

/// The library has no standard streams, so "-" is a file's name.
std::string path_of(const char* path);

/// One that lies in memory is named after its `index`, if it has one.
Entry entry_of(const clfilter_picture& input, std::optional<std::uint64_t> index = {});

} // namespace clfilter
