#include "user_kernel/host/host_program.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "opencl/quirks.hpp"
#include "user_kernel/run/plain_launch.hpp"
#include "user_kernel/run/range.hpp"

#include <fmt/format.h>
#include <numeric>

namespace clfilter {
namespace {

using Kind = HostPlan::Argument::Kind;

/// A list of expressions, as `evaluate_list` reads it for `type`.
std::vector<std::string> spelled(std::string_view list, Scalar type, HostLanguage language) {
    std::vector<std::string> items;
    for (const std::string_view item : split(list, ',')) {
        std::string text(trim(item));
        if (text.find_first_of("wh") == std::string::npos) {
            items.push_back(format_number(evaluate_list(text, type, std::nullopt)[0], type));
            continue;
        }
        const bool is_whole = !is_real(type) && !contains(text, ".");
        if (!contains(lower_case(text), "0x"))
            std::erase(text, 'f');
        if (language == HostLanguage::cpp ? is_real(type) : is_whole)
            text = fmt::format("{}", fmt::join(split(std::string(text), '/'),
                                               language == HostLanguage::cpp ? "*1.0/" : "//"));
        items.push_back(is_whole || is_real(type) ? text : "int(" + text + ")");
    }
    return items;
}

/// The lines that only keep clfilter's messages right are left out.
std::string without_line_marks(std::string_view text) {
    std::string source;
    for (const std::string_view line : split(text, '\n'))
        if (!line.starts_with("#line ") &&
            !(trim(line).empty() && (source.empty() || source.ends_with("\n\n"))))
            source.append(line).append("\n");
    return std::string(trim(source)) + "\n";
}

void require_simple(const Binding& binding) {
    const UserKernel& kernel = *binding.kernel;
    const auto refuse = [&](bool holds, const char* what) {
        if (holds)
            throw Error(Fault::kernel, "{}: there is no host program for {}", kernel.entry.label,
                        what);
    };
    refuse(!kernel.output || !kernel.named.empty(), "a kernel with named pictures or buffers");
    refuse(!kernel.input_planes.empty() || !kernel.output_planes.empty(),
           "a buffer for each colour");
    refuse(binding.options.each,
           "@layout=each; state @layout=gray, or @packed=yes for whole pixels in words");
    refuse(kernel.repeat > 1 &&
               (kernel.in != kernel.out || kernel.in.texel || !kernel.pad.is_none() ||
                !binding.options.multiple.empty() || binding.options.rounding == Rounding::image),
           "@repeat with images, a pad, or a change of layout or size");
    refuse(binding.options.rounding == Rounding::image &&
               !is_among(binding.options.range, {"pixels", "swapped", "linear", "bytes"}),
           "@round=image with this range");
    for (const KernelParameter& parameter : binding.built->parameters) {
        const Word* word = binding.words.find(parameter.name());
        refuse(word && (names_image(parameter, *word) || word->names_array_file()),
               "an argument that comes from a file");
        refuse(parameter.element.scalar == Scalar::f16 || !parameter.element.fields.empty(),
               "halves, or a struct of mixed types");
    }
}

HostPlan::Argument argument_of(const Binding& binding, int index, HostLanguage language) {
    const KernelParameter& parameter = binding.built->parameters[index];
    const ElementType& element = parameter.element;
    if (index == binding.kernel->output || index == binding.kernel->input)
        return {index == binding.kernel->output ? Kind::output : Kind::input, &parameter};
    if (parameter.kind == UserArgument::Kind::sampler)
        return {Kind::sampler, &parameter};
    const std::string value = binding.words.value(parameter.name()).value_or("");
    if (const bool is_zeros = value.starts_with("zeros(");
        is_zeros || parameter.kind == UserArgument::Kind::local) {
        const std::string count = spelled(value.substr(is_zeros ? 5 : 0), Scalar::i32, language)[0];
        return {
            is_zeros ? Kind::zeros : Kind::local,
            &parameter,
            {fmt::format("{} * {}", parse_integer(count) || is_zeros ? count : "(" + count + ")",
                         element.size())}};
    }
    std::vector<std::string> given = spelled(value, element.scalar, language);
    if (given.size() == 1)
        given.resize(element.values, std::string(given[0]));
    HostPlan::Argument argument{
        parameter.kind == UserArgument::Kind::value ? Kind::value : Kind::list, &parameter};
    for (std::size_t first = 0; first < given.size(); first += element.values)
        for (int lane = 0; lane < element.lanes; ++lane)
            argument.numbers.push_back(
                lane < element.values && first + lane < given.size() ? given[first + lane] : "0");
    return argument;
}

std::string range_of(const Binding& binding) {
    const BindingOptions& options = binding.options;
    const Storage& in = binding.kernel->in;
    const auto side = [&](int d) {
        return options.resizes() ? "(" + options.out_size.at(d) + ")" : options.out_size.at(d);
    };
    const std::string w = side(0);
    const std::string h = side(1);
    const std::string third =
        binding.built->usage.dimensions == 3 ? fmt::format(",{}", in.channels()) : "";
    const std::map<std::string, std::string> named{
        {"pixels", w + "," + h + third},
        {"swapped", h + "," + w + third},
        {"interior", w + "-2," + h + "-2" + third},
        {"linear", w + "*" + h},
        {"bytes", in.lanes == 1 ? fmt::format("{}*{}*{}", w, h, in.channels())
                                : fmt::format("({}*{}*{}+{})/{}", w, h, in.channels(), in.lanes - 1,
                                              in.lanes)}};
    return named.contains(options.range) ? named.at(options.range) : options.range;
}

} // namespace

HostPlan::HostPlan(const Binding& binding, HostLanguage language)
    : kernel(*binding.kernel), options(binding.options),
      heading(fmt::format("Runs {} on a picture.\n{}.", kernel.entry.label, binding.in_words())),
      source(without_line_marks(*kernel.entry.text)), kernel_name(as_written(kernel.entry.name)) {
    require_simple(binding);
    for (int index = 0; index < std::ssize(binding.built->parameters); ++index)
        arguments.push_back(argument_of(binding, index, language));
    for (const int d : {0, 1}) {
        out_size.at(d) = spelled(options.out_size.at(d), Scalar::i32, language)[0];
        multiple.at(d) = options.multiple.empty() ? 1 : options.multiple.at(d);
    }
    const Ids ids = kernel.launch_for(options.size.value_or(ImageSize{4096, 4096})).launch.ids;
    const auto count = static_cast<std::size_t>(ids.range.dimensions);
    global = spelled(range_of(binding), Scalar::i32, language);
    global.resize(count, "1");
    if (!options.offset.empty()) {
        offset = spelled(options.offset, Scalar::i32, language);
        offset.resize(count, "0");
    }
    const auto group = usual_group(ids.range);
    const bool has_groups = !options.local.empty() && (!ids.may_split || options.rounding);
    if (has_groups)
        local.assign(group.begin(), group.begin() + ids.range.dimensions);
    if (options.rounding == Rounding::image) {
        for (std::size_t d = 0; d < std::min<std::size_t>(count, 2); ++d) {
            std::size_t& side = multiple.at(options.range == "swapped" ? 1 - d : d);
            side = std::lcm(side, group.at(d));
        }
    } else if (has_groups || options.rounding) {
        rounding.assign(group.begin(), group.begin() + ids.range.dimensions);
    }
}

std::vector<int> channel_order(const Storage& storage) {
    std::vector<int> order{0, 1, 2, 3};
    if (storage.layout == Layout::bgra || storage.layout == Layout::bgr)
        std::swap(order[0], order[2]);
    order.resize(storage.channels() == 1 ? 0 : storage.channels());
    return order;
}

const char* texel_name(Texel texel) {
    return std::array{"UNORM_INT8", "UNSIGNED_INT8", "SIGNED_INT32", "FLOAT"}.at(
        static_cast<int>(texel));
}

const char* address_name(const SamplerMode& mode) {
    return std::array{"CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT", "NONE"}.at(
        static_cast<int>(mode.address));
}

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text)
        literal += (c == '"' || c == '\\' ? "\\" : "") + std::string(1, c);
    return literal + '"';
}

} // namespace clfilter
