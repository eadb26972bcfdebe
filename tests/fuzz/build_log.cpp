// A driver's build log for a fixed program.

#include "source/build_log.hpp"
#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    static const SourceTree tree{{"k.cl", "#include \"h.h\"\nint σ = w; // 表\n\tchar* s = \"é\";"},
                                 {"h.h", "#pragma once\nint a = 1 / 0;\n"}};
    static const ProgramText program = load_program_text("k.cl", {.tree = &tree});
    const std::string shown = render_build_log(parse_build_log(input, program), program);
    require(printable_lines(shown) == shown, "the log is safe to print");
}

} // namespace clfilter::fuzz
