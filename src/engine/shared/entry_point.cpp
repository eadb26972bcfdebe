#include "engine/shared/entry_point.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "source/outline.hpp"

#include <algorithm>

namespace clfilter {

// A kernel that called the other would be simpler, but OpenCL C leaves it to the driver whether one
// that is called may declare local memory.
void add_shared_entry_point(ProgramText& program, const std::string& kernel) {
    const auto heading = Outline(program).heading_of(kernel);
    if (!heading)
        throw Error(Fault::kernel, "the built-in program has no kernel {}", quote(kernel));

    std::string start = fmt::format(
        "}} kernel void {}(global uchar* shared_memory, int shared_first, int shared_ints) {{ "
        "global const int* shared_call = "
        "(global const int*)shared_memory + shared_first + get_group_id(2) * shared_ints; "
        "if (get_group_id(0) >= shared_call[0] || get_group_id(1) >= shared_call[1]) return; "
        "shared_call += 2;",
        shared_name(kernel));
    for (const Tokens& tokens : heading->parameters) {
        const std::string parameter = join(tokens, " ");
        const std::string type = parameter.substr(0, parameter.rfind(' '));
        if (std::ranges::count(tokens, "*") > 0)
            start += fmt::format(" {} = (global void*)(shared_memory + {}L * *shared_call++);",
                                 parameter, shared_unit);
        else
            start += fmt::format(" {0} = *(global const {1}*)shared_call;"
                                 " shared_call += sizeof({1}) / sizeof(int);",
                                 parameter, type);
    }

    const auto [file, line] = heading->body;
    const auto lines = split(program.text, '\n');
    const std::string_view opening =
        lines.at(program.origins.rend() -
                 std::find(program.origins.rbegin(), program.origins.rend(), heading->body) - 1);
    program.text.insert(opening.data() - program.text.data() +
                            program.files[file].lines[line - 1].code.find('{') + 1,
                        start);
}

} // namespace clfilter
