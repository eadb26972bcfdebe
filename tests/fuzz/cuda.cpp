// A CUDA source.

#include "fuzz/fuzz.hpp"
#include "source/usage.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    const SourceTree tree{{"k.cu", input}};
    const ProgramText program = load_program_text("k.cu", {.tree = &tree});
    for (const SourceLine& line : program.files[0].lines)
        require(line.origins.empty() || line.origins.size() == line.ascii.size(),
                "each character has an origin");
    const Outline outline(program);
    for (const std::string& kernel : outline.kernels())
        scan_usage(outline, kernel);
}

} // namespace clfilter::fuzz
