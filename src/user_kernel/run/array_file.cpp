#include "user_kernel/run/array_file.hpp"

#include "base/os/descriptor.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "image/numbers.hpp"

namespace clfilter {

NumberArray load_elements(const BuiltKernel& kernel, const Word& word, const ElementType& element) {
    constexpr std::size_t largest_file = 1024 * mebibyte;
    const std::string path = word.path();
    const auto refuse = [&](const std::string& own, const std::string& held) {
        return Error(Fault::kernel, "{}: {} has elements of {}, but {} holds {}",
                     kernel.entry.label, printable(word.name), own, printable(path), held);
    };
    if (extension_of(path) != "npy") {
        const std::string bytes = read_file(path, largest_file, Fault::file);
        if (bytes.empty() || bytes.size() % element.size() != 0)
            throw refuse(counted(element.size(), "byte"), counted(bytes.size(), "byte"));
        return {element.scalar, {}, {bytes.begin(), bytes.end()}};
    }
    NumberArray array = load_array(path, largest_file);
    const std::string wanted = number_type_name(element.scalar);
    if (!element.fields.empty())
        throw refuse("mixed types", number_type_name(array.type));
    if (array.type != element.scalar)
        throw refuse(wanted, number_type_name(array.type))
            .with_hint("save it with astype('{}')", wanted);
    const std::size_t count = array.bytes.size() / size_of(array.type);
    if (count % element.values != 0)
        throw refuse(counted(element.values, "number"), counted(count, "number"));
    if (element.values != element.lanes)
        array.bytes = element.encode(ElementType{element.scalar}.decode(array.bytes));
    return array;
}

} // namespace clfilter
