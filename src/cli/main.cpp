#include "base/signals.hpp"
#include "cli/dispatch.hpp"

int main(int argc, char** argv) {
    clfilter::take_over_signals();
    return clfilter::run_command_line({argv + 1, argv + argc});
}
