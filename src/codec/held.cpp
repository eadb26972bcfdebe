#include "codec/held.hpp"

#include "base/sizes.hpp"
#include "image/numbers.hpp"

#include <fmt/format.h>

namespace clfilter {
namespace {

/// The first byte of a view, and the one behind its last.
std::array<const std::uint8_t*, 2> bounds_of(const ArrayView& view) {
    const auto size = static_cast<std::int64_t>(size_of(view.form.number));
    std::array<const std::uint8_t*, 2> bounds{view.data, view.data + size};
    for (std::size_t axis = 0; axis < view.steps.size(); ++axis)
        bounds[view.steps[axis] < 0 ? 0 : 1] +=
            view.steps[axis] * size * static_cast<std::int64_t>(view.form.shape[axis] - 1);
    return bounds;
}

void copy_from_axis(const ArrayView& from, const std::uint8_t* source, const ArrayView& to,
                    std::uint8_t* target, std::size_t axis) {
    const std::size_t size = size_of(from.form.number);
    const std::vector<std::uint64_t>& shape = from.form.shape;
    const Strided<const std::uint8_t> sources{source, from.steps[axis] * size};
    const Strided<std::uint8_t> targets{target, to.steps[axis] * size};
    if (axis + 1 == shape.size()) {
        copy_numbers(sources, size, shape[axis], targets);
        return;
    }
    for (std::size_t i = 0; i < shape[axis]; ++i)
        copy_from_axis(from, sources.at(i), to, targets.at(i), axis + 1);
}

} // namespace

std::size_t ArrayForm::bytes() const {
    std::size_t bytes = size_of(number);
    for (const std::uint64_t side : shape)
        bytes = checked_product(bytes, side);
    return bytes;
}

std::string ArrayForm::shape_text() const {
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::string ArrayForm::name() const {
    return fmt::format("{} of {}", shape_text(), is_bool ? "bool" : number_type_name(number));
}

ArrayView ArrayView::packed(const ArrayForm& form, std::uint8_t* data) {
    std::vector<std::int64_t> steps(form.shape.size(), 1);
    for (std::size_t axis = steps.size(); axis > 1; --axis)
        steps[axis - 2] = steps[axis - 1] * static_cast<std::int64_t>(form.shape[axis - 1]);
    return {form, data, steps};
}

ArrayView ArrayView::slice(std::uint64_t first, std::uint64_t count) const {
    ArrayView part = *this;
    part.data = Strided<std::uint8_t>{data, steps[0] * size_of(form.number)}.at(first);
    part.form.shape[0] = count;
    return part;
}

bool ArrayView::may_overlap(const ArrayView& other) const {
    const auto own = bounds_of(*this);
    const auto others = bounds_of(other);
    return std::less()(own[0], others[1]) && std::less()(others[0], own[1]);
}

void ArrayView::copy_to(const ArrayView& to) const {
    if (steps == to.steps && steps == packed(form, data).steps)
        std::copy_n(data, form.bytes(), to.data);
    else
        copy_from_axis(*this, data, to, to.data, 0);
}

} // namespace clfilter
