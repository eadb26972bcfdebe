#include "library/arrays.hpp"

#include "base/error.hpp"
#include "base/os/descriptor.hpp"
#include "base/os/machine.hpp"
#include "base/os/paths.hpp"

#include <algorithm>

namespace clfilter {

static_assert(static_cast<Scalar>(CLFILTER_FLOAT64) == Scalar::f64);

OwnedArray OwnedArray::of(const ArrayForm& form) {
    return {form, allocate_at_once(form.bytes())};
}

OwnedArray OwnedArray::copy_of(const ArrayView& view) {
    OwnedArray copy = of(view.form);
    view.copy_to(copy.view());
    return copy;
}

clfilter_array OwnedArray::for_caller() const {
    if (form.shape.size() > CLFILTER_MOST_AXES)
        throw Error(Fault::usage, "the result has {} axes, and the limit is {}", form.shape.size(),
                    CLFILTER_MOST_AXES);
    clfilter_array array{numbers.get(),
                         form.is_bool ? CLFILTER_BOOL : static_cast<clfilter_type>(form.number),
                         static_cast<int>(form.shape.size())};
    std::ranges::copy(form.shape, array.shape);
    std::ranges::transform(view().steps, array.strides, [&](std::int64_t step) {
        return step * static_cast<std::ptrdiff_t>(size_of(form.number));
    });
    array.owner = new std::shared_ptr(numbers);
    return array;
}

ArrayView view_of(const clfilter_array& array, const std::string& name) {
    const auto expect = [&](bool holds, std::string_view fault) {
        if (!holds)
            throw Error(Fault::usage, About{name}, "{}", fault);
    };
    expect(array.axes >= 1 && array.axes <= CLFILTER_MOST_AXES, "it must have from 1 to 8 axes");
    expect(static_cast<unsigned>(array.type) <= CLFILTER_BOOL, "its type is unknown");
    const bool is_bool = array.type == CLFILTER_BOOL;
    const ArrayForm form{is_bool ? Scalar::u8 : static_cast<Scalar>(array.type),
                         is_bool,
                         {array.shape, array.shape + array.axes}};
    expect(form.bytes() > 0, "it is empty");
    expect(array.data != nullptr, "it has no data");
    ArrayView view = ArrayView::packed(form, static_cast<std::uint8_t*>(array.data));
    if (std::count(array.strides, array.strides + array.axes, 0) == array.axes)
        return view;
    const auto size = static_cast<std::ptrdiff_t>(size_of(form.number));
    for (int axis = 0; axis < array.axes; ++axis) {
        if (form.shape[axis] == 1)
            continue;
        expect(array.strides[axis] % size == 0,
               "its strides are in bytes, and must be whole numbers apart");
        view.steps[axis] = array.strides[axis] / size;
    }
    return view;
}

std::string path_of(const char* path) {
    return path == standard_stream ? "./-" : path;
}

Entry entry_of(const clfilter_picture& input, std::optional<std::uint64_t> index) {
    const bool is_array = input.array.axes != 0 || input.array.data;
    if (std::ranges::count(std::array{input.path != nullptr, input.bytes != nullptr, is_array},
                           true) != 1)
        throw Error(Fault::usage, "an input needs one of a path, bytes and an array");
    if (input.path) {
        const std::string path = path_of(input.path);
        return {.path = path, .relative_start = name_start(path)};
    }
    const std::string name = index      ? fmt::format("input {}", *index)
                             : is_array ? "the array"
                                        : "the bytes";
    const HeldFile held = is_array ? HeldFile{.array = view_of(input.array, name)}
                                   : HeldFile{{static_cast<const char*>(input.bytes), input.size}};
    return {.path = name, .held = std::make_shared<const HeldFile>(held)};
}

} // namespace clfilter
