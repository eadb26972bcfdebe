#include "filters/passes/missing.hpp"

#include "filters/passes/mix.hpp"
#include "filters/passes/tone.hpp"
#include "image/numbers.hpp"

#include <limits>

namespace clfilter {

Confusable confusable_with(const Missing& missing) {
    using Limits = std::numeric_limits<float>;
    const float value = missing.value;
    if (!std::isfinite(value))
        return {value, value, std::copysign(Limits::max(), value)};
    // GDAL takes floats within four steps of each other for equal.
    const bool is_half = missing.type == Scalar::f16;
    const float step = std::ldexp(std::abs(value), is_half ? -9 : -19);
    if (is_real(missing.type)) {
        const float apart = std::max(step, is_half ? 0x1p-14F : Limits::min());
        return {value - apart / 2, value + apart / 2, value > 0 ? value - apart : value + apart};
    }
    // Whatever lies beyond the type's range is stored as its end.
    const float apart = std::max(std::floor(step), 1.0F);
    const bool is_first = !fits(Number{value} - 1, missing.type) && value <= 0;
    const bool is_last = !fits(Number{value} + 1, missing.type) && value > 0;
    return {is_first ? -Limits::infinity() : value - apart / 2,
            is_last ? Limits::infinity() : value + apart / 2,
            is_last ? value - apart : value + apart};
}

Plane add_filled(Graph& graph, const Plane& in, float hole, std::optional<float> valid, bool raw) {
    const Plane floats = graph.add_conversion(in, Sample::f32, raw);
    const double value = in.missing.value_or(Missing()).value / (raw ? 1 : in.format.white());
    return graph.add({.call = graph.vector_call("missing/mark", floats, graph.light_rows()),
                      .inputs = {{"in", floats}},
                      .constants = {{"missing", static_cast<float>(value)},
                                    {"hole", hole},
                                    {"valid", valid.value_or(0)},
                                    {"keeps_valid", valid ? 0 : 1}},
                      .output = floats});
}

Plane add_marked(Graph& graph, const Plane& in, bool raw) {
    if (in.missing && std::isnan(in.missing->value))
        return in;
    Plane marked = add_filled(graph, in, NAN, {}, raw);
    marked.missing = Missing();
    return marked;
}

Plane add_gaps(Graph& graph, const Plane& in) {
    return add_filled(graph, in, NAN, 0);
}

Plane add_either_gap(Graph& graph, const Plane& first, const Plane& second) {
    const PixelFormat format{std::max(first.format.colours(), second.format.colours()),
                             Sample::f32};
    const Plane one = add_reformat(graph, first, format);
    return add_arithmetic(graph, one, add_reformat(graph, second, format), OPERATION_ADD);
}

Plane add_restored(Graph& graph, const Plane& result, const Plane& gaps, const Missing& missing) {
    const Plane alike = add_reformat(
        graph,
        gaps.format.colours() > result.format.colours() ? add_gray(graph, gaps, false) : gaps,
        {result.format.channels, Sample::f32});
    const auto [low, high, nearby] = confusable_with(missing);
    Plane restored =
        graph.add({.call = graph.vector_call("missing/restore", result, graph.light_rows()),
                   .inputs = {{"in", result}, {"gaps", alike}},
                   .constants = {{"missing", missing.value},
                                 {"low", low},
                                 {"high", high},
                                 {"nearby", nearby}},
                   .output = result});
    restored.missing = missing;
    return restored;
}

Missing remote_missing(Scalar type) {
    const int bits = 8 * static_cast<int>(size_of(type));
    return {is_real(type)     ? NAN
            : is_signed(type) ? -std::ldexp(1.0F, bits - 1)
                              : std::ldexp(1.0F, bits) - 1,
            type};
}

Missing missing_in(const Plane& result, const Plane& source, bool keeps_unit) {
    const Missing before = source.missing.value();
    const PixelFormat format = result.format;
    if (format.sample == source.format.sample) {
        const bool becomes_real = format.is_float() && result.meaning != Meaning::file_integers;
        const Scalar type = becomes_real && !is_real(before.type) ? Scalar::f32 : before.type;
        // Here white is 1, so black could not make way for the missing value and still be black.
        const bool is_in_the_way = format.is_float() && !keeps_unit && std::abs(before.value) <= 1;
        return is_in_the_way ? remote_missing(type) : Missing{before.value, type};
    }
    if (format.is_float())
        return {};
    // At an end of the range it is least in the way of valid samples.
    const bool was_white = before.value >= source.format.white();
    const double value = source.format.sample == Sample::u8 ? before.value * format.unit()
                         : was_white                        ? format.white()
                                                            : 0;
    return {static_cast<float>(value), scalar_for(format.sample)};
}

Plane add_valid_mean(Graph& graph, const Plane& in, const ValidMean& mean) {
    const Plane sums = mean.filter(graph, add_filled(graph, in, 0));
    const float hole = mean.has_zero_border ? 1 : 0;
    const Plane weights =
        (mean.weigh ? mean.weigh : mean.filter)(graph, add_filled(graph, in, hole, 1 - hole));
    const float least = mean.has_negative_weights ? 0.5F : mean.other ? 1e-20F : 0.0F;
    return graph.add(
        {.call = graph.vector_call("missing/valid_mean", sums, graph.light_rows()),
         .inputs = {{"in", sums}, {"weights", weights}, {"other", mean.other.value_or(sums)}},
         .constants = {{"least", least}, {"counts_holes", mean.has_zero_border ? 1 : 0}},
         .output = sums});
}

Plane add_blur_of_valid(Graph& graph, const Plane& in, const Plan& blur) {
    if (!in.missing)
        return blur(graph, in);
    return add_valid_mean(
        graph, in,
        {.filter = blur, .other = in, .has_zero_border = graph.rules().border == Border::zero});
}

} // namespace clfilter
