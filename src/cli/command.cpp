#include "cli/command.hpp"

namespace clfilter {

Commands all_commands() {
    Commands commands;
    for (const auto make :
         {apply_command, filters_command, devices_command, sanitize_command, check_command,
          launch_command, verify_command, compare_command, stats_command, bench_command,
          tune_command, host_command, trace_command})
        commands.push_back(make());
    return commands;
}

Options all_options(Command& command, Console& console, bool& help) {
    return command.options() +
           Options{flag_option("-v,--verbose",
                               "Name the device, cache hits and the time of each stage",
                               console.verbose),
                   flag_option("-q,--quiet", "Print no message but errors", console.quiet),
                   flag_option("-h,--help", "Print this help", help)};
}

} // namespace clfilter
