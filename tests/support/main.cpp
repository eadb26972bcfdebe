#define DOCTEST_CONFIG_IMPLEMENT
#include "support/files.hpp"

#include <doctest/doctest.h>

#include <cstdlib>

int main(int argc, char** argv) {
    // The tests, and the commands that they start, stay out of the user's own cache.
    ::setenv("CLFILTER_CACHE_DIR", clfilter::test::build_path("test-cache").c_str(), 1);
    return doctest::Context(argc, argv).run();
}
