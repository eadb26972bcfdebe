#include "cli/dispatch.hpp"

#include <cstdio>
#include <cstdlib>

int main(int argc, char** argv) {
    const int code = clfilter::run_command_line({argv + 1, argv + argc});
#ifndef CLFILTER_SANITIZED
    // A driver's destructors take a millisecond, and only free memory. Other commands run them,
    // since a profiler writes its results then.
    if (argc > 1 && argv[1] == std::string("apply") && std::fflush(nullptr) == 0)
        std::_Exit(code);
#endif
    return code;
}
