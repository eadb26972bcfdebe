#define DOCTEST_CONFIG_IMPLEMENT
#include "frontend/flag_names.hpp"
#include "support/files.hpp"

#include <doctest/doctest.h>

#include <cstdlib>

int main(int argc, char** argv) {
    // The tests, and the commands that they start, stay out of the user's own cache. The scripts
    // name one for all build folders, which saves compiling each kernel again.
    const char* shared = std::getenv("CLFILTER_TEST_CACHE");
    ::setenv("CLFILTER_CACHE_DIR",
             shared ? shared : clfilter::test::build_path("test-cache").c_str(), 1);
    clfilter::name_controls_by(clfilter::flag_name);
    return doctest::Context(argc, argv).run();
}
