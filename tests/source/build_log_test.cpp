#include "source/build_log.hpp"

#include "support/check.hpp"

#include <algorithm>

namespace clfilter::test {
namespace {

const SourceTree tree{{"k.cl", "#include \"h.h\"\nint σ = w; // 表\n"},
                      {"h.h", "\nint a = 1 / 0;\n"}};

/// The line of the assembled text that holds `part`.
long line_of(const ProgramText& program, const std::string& part) {
    const std::string before = program.text.substr(0, program.text.find(part));
    return 1 + std::count(before.begin(), before.end(), '\n');
}

TEST_CASE("the logs of PoCL and NVIDIA come out the same") {
    const ProgramText program = load_program_text("k.cl", {.tree = &tree});
    const std::string pocl =
        "error: clfilter-source-0:2:15 <Spelling=clfilter-source-0:1:3>: no 'w' for '_u003C3'\n"
        "warning: clfilter-source-1:2:11: division by zero\n"
        "Device pthread failed to build the program\n";
    const std::string nvidia =
        fmt::format("<kernel>:{0}:11: warning: division by zero\nint a = 1 / 0;\n  ^\n"
                    "<kernel>:{1}:15: error: no 'w' for '_u003C3'\n"
                    "<kernel>:{1}:1: note: declared here\n",
                    line_of(program, "int a"), line_of(program, "= w"));
    const std::string expected =
        "h.h:2:11: warning: division by zero\nint a = 1 / 0;\n          ^\n"
        "k.cl:2:9: error: no 'w' for 'σ'\nint σ = w; // 表\n        ^\n";
    CHECK(render_build_log(parse_build_log(pocl, program), program) == expected);
    CHECK(render_build_log(parse_build_log(nvidia, program), program) == expected);
}

TEST_CASE("guarded headers that all include each other are put in once") {
    std::vector<std::string> texts(30);
    SourceTree headers{{"k.cl", "#ifdef A\n#include \"29.h\"\n#endif\n"}};
    for (int i = 0; i < 30; ++i) {
        texts[i] = fmt::format("#if !defined(H{0})\n#define H{0}\n", i);
        for (int earlier = 0; earlier < i; ++earlier)
            texts[i] += fmt::format("#include \"{}.h\"\n", earlier);
        headers[fmt::format("{}.h", i)] = texts[i] += "#endif\n";
    }
    const std::string text = load_program_text("k.cl", {.tree = &headers}).text;
    CHECK(text.find("#define H0") == text.rfind("#define H0"));
}

TEST_CASE("a log entry with no usable place is kept") {
    const ProgramText program = load_program_text("k.cl", {.tree = &tree});
    for (const char* log : {"error: gone wrong", "<kernel>:9999:1: error: gone wrong",
                            "error: /usr/share/pocl/include/_kernel.h:2:1: gone wrong"})
        CHECK(render_build_log(parse_build_log(log, program), program) ==
              "k.cl: error: gone wrong\n");
}

} // namespace
} // namespace clfilter::test
