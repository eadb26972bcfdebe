#include "base/os/subprocess.hpp"
#include "cli/dispatch.hpp"

#include <cstdio>

int main(int argc, char** argv) {
    const int code = clfilter::run_command_line(clfilter::own_arguments(argc, argv));
#ifndef CLFILTER_SANITIZED
    // A driver's destructors take a millisecond, and only free memory. Other commands run them,
    // since a profiler writes its results then.
    if (argc > 1 && argv[1] == std::string("apply") && std::fflush(nullptr) == 0)
        clfilter::exit_at_once(code);
#endif
    return code;
}
