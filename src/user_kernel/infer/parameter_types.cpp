#include "user_kernel/infer/parameter_types.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "user_kernel/run/staged_launch.hpp"

#include <algorithm>

namespace clfilter {
namespace {

using Kind = UserArgument::Kind;

std::optional<ElementType> builtin_type(std::string name) {
    if (name.starts_with("unsigned "))
        name.replace(0, 9, "u");
    if (name.starts_with("signed "))
        name.erase(0, 7);
    if (is_among(name, {"void", "bool", "_Bool"}))
        return ElementType{};
    for (std::size_t index = 0; index < scalar_names.size(); ++index)
        for (const int values : {1, 2, 3, 4, 8, 16})
            if (name == scalar_names.at(index) + (values == 1 ? "" : std::to_string(values)))
                return ElementType{static_cast<Scalar>(index), values == 3 ? 4 : values, values};
    return std::nullopt;
}

std::optional<ElementType> struct_type(const Tokens& fields) {
    std::optional<ElementType> type;
    std::vector<Scalar> types;
    int count = 0;
    for (auto at = fields.begin(); at != fields.end(); ++at) {
        const auto end = std::find(at, fields.end(), ";");
        if (end == fields.end() || end - at < 2 ||
            std::count(at, end, "*") + std::count(at, end, ":") > 0)
            return std::nullopt;
        const auto field = builtin_type(*at == "unsigned" ? "u" + at[1] : *at);
        if (!field || field->lanes != 1 || (type && type->size() != field->size()))
            return std::nullopt;
        type = field;
        for (++count; at != end; ++at) {
            const auto length = *at != "["     ? 1
                                : at[2] == "]" ? parse_integer(at[1]).value_or(0)
                                               : 0;
            if (length < 1 || length > 4096 || (*at == "[" && at[-1] == "]"))
                return std::nullopt;
            count += (*at == "," ? 1 : 0) + static_cast<int>(length) - 1;
        }
        types.resize(count, field->scalar);
    }
    if (!type)
        return std::nullopt;
    if (std::ranges::count(types, type->scalar) == count)
        types.clear();
    return ElementType{type->scalar, count, count, types};
}

/// Only the compiler knows which of several typedefs holds, so it is asked. Half of -1 tells reals,
/// signed and unsigned integers apart.
std::optional<ElementType> ask_compiler(Executor& executor, const EntryPoint& entry,
                                        const std::string& type) {
    const EntryPoint asker{
        std::make_shared<const std::string>(fmt::format(
            "{0}\nkernel void clfilter_type(global uchar* facts, global {1}* halved) {{\n"
            "facts[0] = sizeof({1}); facts[1] = vec_step({1}); *halved = ({1})(-1) / ({1})(2); "
            "}}\n",
            *entry.text, type)),
        "clfilter_type", entry.label, entry.options};
    const UserArgument memory{.kind = Kind::buffer, .size = 128};
    try {
        StagedLaunch launch(executor, asker, {{memory, memory}, {{{1, 1}}}});
        launch.run();
        const Bytes facts = launch.read(0);
        const Bytes halved = launch.read(1);
        for (int index = 0; index < std::ssize(scalar_names); ++index) {
            const auto scalar = static_cast<Scalar>(index);
            if (size_of(scalar) * facts[1] != facts[0])
                continue;
            const Number value = scalar_at(halved, 0, scalar);
            if (is_real(scalar) ? value == -0.5
                : fits(-1, scalar)
                    ? value == 0
                    : fits(value + value + 1, scalar) && !fits(value + value + 2, scalar))
                return ElementType{scalar, facts[1], facts[1]};
        }
    } catch (const BuildError&) {
        return std::nullopt; // It is no number.
    }
    return std::nullopt;
}

} // namespace

Bytes ElementType::encode(const std::vector<Number>& numbers) const {
    Bytes bytes;
    for (std::size_t first = 0; first < numbers.size(); first += values)
        for (int lane = 0; lane < lanes; ++lane)
            append_scalar(
                bytes, lane < values && first + lane < numbers.size() ? numbers[first + lane] : 0,
                type_at(lane));
    return bytes;
}

std::vector<Number> ElementType::decode(const Bytes& bytes) const {
    std::vector<Number> numbers;
    for (std::size_t at = 0; at < bytes.size() / size_of(scalar); ++at)
        if (static_cast<int>(at % lanes) < values)
            numbers.push_back(scalar_at(bytes, at, type_at(at)));
    return numbers;
}

Error unknown_type(const EntryPoint& entry, const KernelParameter& parameter) {
    return {Fault::kernel,
            "{} has an argument of a type that cannot be bound: {}; numbers, vectors, "
            "structs of numbers of one size, pointers to those, image2d_t and sampler_t can",
            entry.label, quote(parameter.declaration())};
}

std::vector<KernelParameter> type_parameters(Executor& executor, const EntryPoint& entry,
                                             const Signature& signature, const ProgramText& program,
                                             const Outline& outline) {
    std::vector<KernelParameter> parameters;
    for (const ParameterInfo& info : signature.parameters) {
        KernelParameter& parameter = parameters.emplace_back(KernelParameter{info});
        parameter.info.name = program.restore(info.name);
        parameter.info.type = program.restore(info.type);
        if (info.type.ends_with("image2d_t") || info.type == "sampler_t") {
            parameter.kind = info.type == "sampler_t" ? Kind::sampler : Kind::image;
            continue;
        }
        const std::size_t star = info.type.find('*');
        if (star != std::string::npos)
            parameter.kind = info.space == AddressSpace::local ? Kind::local : Kind::buffer;
        const std::string base(trim(std::string_view(info.type).substr(0, star)));
        auto element = builtin_type(base.starts_with("enum ") ? "int" : base);
        if (const auto fields =
                element ? std::nullopt : outline.struct_fields(base.substr(base.rfind(' ') + 1)))
            element = struct_type(*fields);
        else if (!element)
            element = ask_compiler(executor, entry, base);
        parameter.is_opaque = !element;
        parameter.element = element.value_or(ElementType());
    }
    return parameters;
}

} // namespace clfilter
