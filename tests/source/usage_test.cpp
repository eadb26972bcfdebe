#include "source/usage.hpp"

#include "support/check.hpp"

namespace clfilter::test {
namespace {

Usage usage_of(std::string_view source) {
    const SourceTree tree{{"k.cl", source}};
    return scan_usage(Outline(load_program_text("k.cl", {.tree = &tree})), "k");
}

TEST_CASE("a launch is split only if nothing that the kernel reaches could tell") {
    CHECK(usage_of("kernel void other() { barrier(0); }\n#if 0\nget_local_id(0)\n#endif\n"
                   "kernel void k() { printf(\"get_group_id\"); /* barrier */ get_global_id(1); }")
              .may_split);
    for (const char* source :
         {"int w() { return get_global_size(0); }\n#define W w()\nkernel void k() { W; }",
          "#define ASK(what) get_##what(0)\nkernel void k() { ASK(global_size); }",
          "#define DEFINE(f) int f() { return get_group_id(0); }\nDEFINE(g)\nkernel void k() { "
          "g(); }",
          "kernel void k() { {\n#if A\n}\n#else\n}\n#endif\nget_global_offset(0); }"})
        CHECK_MESSAGE(!usage_of(source).may_split, std::string(source));
}

TEST_CASE("the scan finds dimensions and tiles") {
    const Usage usage =
        usage_of("#define TW 32\n#define SIDE (8 + 2)\n"
                 "kernel void k() { local int t[SIDE][TW + 2]; get_global_id(2); }");
    CHECK(usage.dimensions == 3);
    CHECK(usage.needs_groups);
    CHECK(usage.tile == std::vector{32, 8});
}

} // namespace
} // namespace clfilter::test
