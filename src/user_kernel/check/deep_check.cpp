#include "user_kernel/check/deep_check.hpp"

#include "base/os/descriptor.hpp"
#include "base/os/file_status.hpp"
#include "base/os/scratch_folder.hpp"
#include "base/os/subprocess.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cstdio>

namespace clfilter {
namespace {

constexpr std::size_t most_findings = 10;

/// A report is an unindented headline, and below it a line "At line 3 (column 14) of NAME:" for
/// each access that it is about.
std::vector<Finding> parse_log(std::string_view log, const ProgramText& program) {
    struct Report {
        std::string headline;
        std::set<std::tuple<int, int, int>> places; ///< File, line and column.
    };
    std::vector<Report> reports;
    for (const std::string_view line : split(log, '\n')) {
        Position position;
        if (!line.empty() && line[0] > ' ' && !line.starts_with("Oclgrind: ")) {
            std::string headline(line.substr(0, line.find(" address 0x")));
            if (const std::size_t at = headline.rfind(" at "); at != std::string::npos)
                headline.replace(at, 4, " in ");
            reports.push_back({headline});
        } else if (!reports.empty() &&
                   // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): 9 digits fit.
                   std::sscanf(std::string(line).c_str(), " At line %9d (column %9d)",
                               &position.line, &position.column) == 2) {
            if (const auto file = program.file_named(line.substr(0, line.rfind(':')))) {
                position = program.files[*file].original_position(position);
                reports.back().places.emplace(*file, position.line, position.column);
            }
        }
    }
    // What is read outside counts as never written, and would be reported twice.
    const auto begins = [](std::string_view start) {
        return [start](const Report& report) { return report.headline.starts_with(start); };
    };
    if (std::ranges::any_of(reports, begins("Invalid read")))
        std::erase_if(reports, begins("Uninitialized"));
    std::vector<Finding> findings;
    std::set<std::string> seen;
    for (const Report& report : reports) {
        std::string text = "Oclgrind: " + printable(report.headline);
        for (const auto& [file, line, column] : report.places) {
            const SourceFile& source = program.files[file];
            text += fmt::format("\n  {}:{}:{}: {}", printable(source.path), line, column,
                                printable(trim(source.lines.at(line - 1).original)));
        }
        if (findings.size() < most_findings && seen.insert(text).second)
            findings.push_back({Severity::error, text});
    }
    return findings;
}

} // namespace

std::vector<Finding> check_under_oclgrind(const std::vector<std::string>& command,
                                          const ProgramText& program) {
    const ScratchName folder(make_temporary_folder());
    const std::string log = folder.path() + "/log";
    // The optimizer would move accesses off their lines, and uses intrinsics that Oclgrind lacks.
    // Each item reports a fault anew, so the usual limit of 1000 would hide a second fault.
    std::vector<std::string> arguments{"oclgrind",        "--data-races", "--uninitialized",
                                       "--max-errors",    "30000",        "--build-options",
                                       "-cl-opt-disable", "--log",        log};
    arguments.insert(arguments.end(), command.begin(), command.end());
    const auto result = run_program(arguments);
    if (!result)
        throw Error(
            Fault::usage,
            "--deep needs Oclgrind, which cannot be started ({}); install the package oclgrind",
            system_cause());
    const std::string text = status_of(log) ? read_file(log, 64 * mebibyte, Fault::kernel) : "";
    if (!result->ending.succeeded || contains(text, "OCLGRIND FATAL ERROR"))
        throw Error(Fault::kernel, About{printable(program.files[0].path)},
                    "Oclgrind could not run it ({})\n{}", result->ending.words,
                    printable_lines(trim(result->output + text.substr(0, 1000))));
    return parse_log(text, program);
}

} // namespace clfilter
