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
    CHECK(usage_of("#define BLOCK_H 4\n#define BLOCK_W 8\nkernel void k(local int* t) { BLOCK_W * "
                   "BLOCK_H; }")
              .tile == std::vector{8, 4});
}

TEST_CASE("the scan tells packed pixels from fixed point and outputs from inputs") {
    CHECK(usage_of("kernel void k() { (p >> 8) & 255; }").packs_pixels);
    CHECK_FALSE(usage_of("kernel void k() { if (a && b) sum >> 8; }").packs_pixels);
    CHECK(usage_of("kernel void k() { a[b[0]].x = c[1] == d[2]; e[0] = 1; }").assigned ==
          std::set<std::string>{"a", "e"});
}

} // namespace
} // namespace clfilter::test
