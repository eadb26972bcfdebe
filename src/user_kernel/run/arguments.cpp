#include "user_kernel/run/arguments.hpp"

#include "base/os/descriptor.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "image/numbers.hpp"

namespace clfilter {
namespace {

Error misfit(const BuiltKernel& kernel, const std::string& name, const std::string& origin,
             const std::string& own, const std::string& held) {
    return {Fault::kernel,
            "{}: {} has elements of {}, but {} holds {}",
            kernel.entry.label,
            printable(name),
            own,
            origin,
            held};
}

} // namespace

std::size_t counted_bytes(const BuiltKernel& kernel, const KernelParameter& parameter,
                          const Word& count, const std::optional<ImageSize>& size) {
    const auto numbers = kernel.evaluate(count, Scalar::i32, size);
    if (numbers.size() != 1 || numbers[0] < 1)
        throw Error(Fault::kernel, "{}: {} needs a number of elements from 1, not {}",
                    kernel.entry.label, printable(count.name), quote(count.value));
    return static_cast<std::size_t>(numbers[0]) * parameter.element.size();
}

UserArgument numeric_argument(const BuiltKernel& kernel, const KernelParameter& parameter,
                              const Word& word, const std::optional<ImageSize>& size) {
    using Kind = UserArgument::Kind;
    UserArgument argument{.kind = parameter.kind,
                          .name = parameter.name(),
                          .writable = parameter.kind == Kind::buffer && !parameter.info.read_only};
    const bool zeros = parameter.kind == Kind::buffer && word.value.starts_with("zeros(");
    if (zeros || parameter.kind == Kind::local) {
        argument.size =
            counted_bytes(kernel, parameter, {word.name, word.value.substr(zeros ? 5 : 0)}, size);
        return argument;
    }
    const ElementType& element = parameter.element;
    std::vector<Number> numbers;
    for (const std::string_view item : split(word.value, ','))
        numbers.push_back(kernel.evaluate({word.name, std::string(item)},
                                          element.type_at(numbers.size()), size)[0]);
    if (numbers.size() == 1)
        numbers.assign(element.values, Number{numbers[0]});
    if (parameter.kind == Kind::value && std::ssize(numbers) != element.values)
        throw Error(
            Fault::kernel, "{}: {} takes {}, not {}{}", kernel.entry.label,
            quote(parameter.declaration()), counted(element.values, "number"), quote(word.value),
            element.values == 1 && is_real(element.scalar) ? "; a fraction is written with a point"
                                                           : "");
    argument.bytes = element.encode(numbers);
    argument.size = argument.bytes.size();
    return argument;
}

NumberArray load_elements(const BuiltKernel& kernel, const Word& word, const ElementType& element) {
    constexpr std::size_t largest_file = 1024 * mebibyte;
    const std::string path = word.path();
    if (extension_of(path) != "npy") {
        const std::string bytes = read_file(path, largest_file, Fault::file);
        if (bytes.empty() || bytes.size() % element.size() != 0)
            throw misfit(kernel, word.name, printable(path), counted(element.size(), "byte"),
                         counted(bytes.size(), "byte"));
        return {element.scalar, {}, {bytes.begin(), bytes.end()}};
    }
    return as_elements(kernel, word.name, load_array(path, largest_file), printable(path), element);
}

NumberArray as_elements(const BuiltKernel& kernel, const std::string& name, NumberArray array,
                        const std::string& origin, const ElementType& element) {
    const auto refuse = std::bind_front(misfit, std::cref(kernel), name, origin);
    const std::string wanted = number_type_name(element.scalar);
    if (!element.fields.empty())
        throw refuse("mixed types", number_type_name(array.type));
    if (array.type != element.scalar)
        throw refuse(wanted, number_type_name(array.type))
            .with_hint("convert it with astype('{}')", wanted);
    const std::size_t count = array.bytes.size() / size_of(array.type);
    if (count % element.values != 0)
        throw refuse(counted(element.values, "number"), counted(count, "number"));
    if (element.values != element.lanes)
        array.bytes = element.encode(ElementType{element.scalar}.decode(array.bytes));
    return array;
}

NumberArray plain_array(const ElementType& element, const Bytes& bytes) {
    const bool is_plain = element.values == element.lanes && element.fields.empty();
    return {element.scalar,
            {},
            is_plain ? bytes : ElementType{element.scalar}.encode(element.decode(bytes))};
}

} // namespace clfilter
