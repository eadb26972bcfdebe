#include "engine/arguments.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// "uchar" for "unsigned char*" and for "uchar4". Empty for a name of the kernel's own.
std::string_view scalar_in(std::string_view type) {
    constexpr std::string_view word = "unsigned ";
    const bool is_unsigned = type.starts_with(word);
    type.remove_prefix(is_unsigned ? word.size() : 0);
    const auto ends_name = [](char c) { return c == '*' || c == ' ' || (c >= '0' && c <= '9'); };
    type = {type.begin(), std::ranges::find_if(type, ends_name)};
    for (const std::string_view known : scalar_names)
        if (is_unsigned ? known.starts_with('u') && known.substr(1) == type : known == type)
            return known;
    return "";
}

template <typename T>
Argument bytes_of(std::span<const T> values) {
    return Argument::of_bytes(
        {reinterpret_cast<const std::uint8_t*>(values.data()), values.size_bytes()});
}

} // namespace

const Signature& signature_in(const Program& program, const std::string& kernel) {
    const auto found = std::ranges::find(program.kernels(), kernel, &Signature::name);
    if (found == program.kernels().end())
        throw Error(Fault::kernel, "the built-in program has no kernel {}", quote(kernel));
    return *found;
}

Arguments::Arguments(const Signature& signature)
    : signature_(&signature), values_(signature.parameters.size(), 0), is_set_(values_.size()) {}

void Arguments::set(const std::string& name, std::int32_t number) {
    put(name, number, "int");
}

void Arguments::set(const std::string& name, float number) {
    put(name, number, "float");
}

void Arguments::set(const std::string& name, std::span<const std::int32_t> fields) {
    put(name, bytes_of(fields), "");
}

void Arguments::set_array(const std::string& name, const Argument& address, Scalar element,
                          Use use) {
    put(name, address, scalar_names.at(static_cast<int>(element)), use);
}

void Arguments::set_plane(const std::string& name, const Argument& address, const PlaneInfo& info,
                          Use use) {
    set_array(name + "_data", address, Scalar::u8, use);
    put(name + "_info", bytes_of(std::span(&info, 1)), "");
}

void Arguments::put(const std::string& name, Argument value, std::string_view type,
                    std::optional<Use> use) {
    const auto& parameters = signature_->parameters;
    const auto found = std::ranges::find(parameters, name, &ParameterInfo::name);
    if (found == parameters.end()) {
        std::vector<std::string> names;
        names.reserve(parameters.size());
        for (const ParameterInfo& parameter : parameters)
            names.push_back(parameter.name);
        fail(name, "is given, but the kernel takes only " + join(names, ", "));
    }
    const auto index = static_cast<std::size_t>(found - parameters.begin());
    if (!is_set_[index]) {
        const std::string_view declared = scalar_in(found->type);
        // A pointer to a typedef, such as `sample`, does not tell its elements.
        const bool agrees =
            use ? found->space == AddressSpace::global && (declared.empty() || declared == type)
                : found->space == AddressSpace::private_value &&
                      (type.empty() ? declared.empty() : found->type == type);
        if (!agrees)
            fail(name,
                 fmt::format("is declared as {}, but is given as {}{}", found->type,
                             use ? "a global array of " : "", type.empty() ? "a struct" : type));
        if (use && found->read_only != (use == Use::read))
            fail(name, found->read_only ? "is written, so it cannot be const"
                                        : "is only read, so it must be const");
    }
    values_[index] = std::move(value);
    is_set_[index] = true;
}

std::span<const Argument> Arguments::values() const {
    for (std::size_t index = 0; index < values_.size(); ++index)
        if (!is_set_[index])
            fail(signature_->parameters[index].name, "is not given");
    return values_;
}

void Arguments::fail(const std::string& name, const std::string& cause) const {
    throw Error(Fault::kernel, "the built-in kernel {} does not fit its pass: {} {}",
                quote(signature_->name), quote(name), cause);
}

} // namespace clfilter
