#include "engine/shared/entry_point.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace clfilter {

// A kernel that called the other would be simpler, but OpenCL C leaves it to the driver whether one
// that is called may declare local memory.
std::string with_shared_kernel(std::string text, const std::string& kernel) {
    const std::string opening = "kernel void " + kernel + "(";
    constexpr std::string_view closing = ") {";
    const std::size_t begin = text.find(opening);
    const std::size_t end = text.find(closing, begin);
    if (end == std::string::npos)
        throw Error(Fault::kernel, "the built-in program has no kernel {}", quote(kernel));
    std::string parameters = text.substr(begin + opening.size(), end - begin - opening.size());
    std::ranges::replace(parameters, '\n', ' ');

    std::string start = fmt::format(
        "}} kernel void {}(global uchar* shared_memory, int shared_first, int shared_ints) {{ "
        "global const int* shared_call = "
        "(global const int*)shared_memory + shared_first + get_group_id(2) * shared_ints; "
        "if (get_group_id(0) >= shared_call[0] || get_group_id(1) >= shared_call[1]) return; "
        "shared_call += 2;",
        shared_name(kernel));
    for (const std::string_view spaced : split(parameters, ',')) {
        const std::string_view parameter = trim(spaced);
        const std::string_view type = parameter.substr(0, parameter.rfind(' '));
        if (type.find('*') != std::string_view::npos)
            start += fmt::format(" {} = (global void*)(shared_memory + {}L * *shared_call++);",
                                 parameter, shared_unit);
        else
            start += fmt::format(" {0} = *(global const {1}*)shared_call;"
                                 " shared_call += sizeof({1}) / sizeof(int);",
                                 parameter, type);
    }
    return text.insert(end + closing.size(), start);
}

} // namespace clfilter
