// A kernel source and the headers a.h, b.h and c.h, with a form feed between them.

#include "fuzz/fuzz.hpp"
#include "source/usage.hpp"

#include <array>

namespace clfilter::fuzz {

void run(std::string_view input) {
    const std::array names{"k.cl", "a.h", "b.h", "c.h"};
    SourceTree tree;
    for (const std::string_view text : split(input, '\f'))
        if (tree.size() < names.size())
            tree.emplace(names.at(tree.size()), text);
    const ProgramText program = load_program_text("k.cl", {.tree = &tree});
    require(split(program.text, '\n').size() == program.origins.size() + 1,
            "each line has an origin");
    const Outline outline(program);
    for (const std::string& kernel : outline.kernels())
        scan_usage(outline, kernel);
}

} // namespace clfilter::fuzz
