#include "trace/trace.hpp"

#include "base/os/atomic_file.hpp"
#include "cli/command.hpp"
#include "cli/own_process.hpp"
#include "frontend/file_options.hpp"
#include "frontend/json.hpp"
#include "frontend/shared_options.hpp"

namespace clfilter {
namespace {

std::string kernel_table(const std::vector<KernelTally>& kernels) {
    std::size_t width = std::string_view("kernel").size();
    for (const KernelTally& each : kernels)
        width = std::max(width, printable(each.kernel).size());
    constexpr auto row = "{:{}} {:>9} {:>11} {:>11}  {}\n";
    std::string text =
        fmt::format(row, "kernel", width, "launches", "total ms", "mean ms", "device");
    for (const auto& [kernel, device, launches, ms] : kernels)
        text += fmt::format(row, printable(kernel), width, launches, fmt::format("{:.3f}", ms),
                            fmt::format("{:.3f}", ms / static_cast<double>(launches)),
                            printable(device));
    return text;
}

Json to_json(const TraceRequest& request, const TraceResult& result) {
    Json findings = Json::array();
    for (const auto& [notice, count] : result.findings)
        findings.push_back({{"severity", notice.severity == Severity::error ? "error" : "warning"},
                            {"kind", notice.kind},
                            {"message", notice.message},
                            {"kernel", text_or_null(notice.kernel)},
                            {"launch", notice.launch == 0 ? Json() : Json(notice.launch)},
                            {"argument", text_or_null(notice.argument)},
                            {"count", count}});
    Json kernels = Json::array();
    for (const auto& [kernel, device, launches, ms] : result.kernels)
        kernels.push_back(
            {{"kernel", kernel}, {"device", device}, {"launches", launches}, {"ms", ms}});
    Json cases = Json::array();
    for (const RecordedCase& each : result.recording.cases)
        cases.push_back(
            {{"name", each.name}, {"kernel", each.kernel}, {"varies", each.launch.varying}});
    const Ending& ending = result.ending;
    return {{"command", request.command},
            {"exit_code", ending.signal == 0 ? Json(ending.code) : Json()},
            {"signal", ending.signal == 0 ? Json() : Json(ending.signal)},
            {"processes", result.processes},
            {"errors", result.count(Severity::error)},
            {"warnings", result.count(Severity::warning)},
            {"findings", findings},
            {"kernels", kernels},
            {"suite", text_or_null(result.recording.suite)},
            {"cases", cases}};
}

class Trace : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"trace",
                "-- PROGRAM [ARG...]",
                "Check the kernels inside any OpenCL program, and record them as a suite",
                {"trace -- ./my-program input.png", "trace --json report.json -- python3 script.py",
                 "trace --record launches --kernel blur --launches 10 -- ./my-program"}};
    }

    [[nodiscard]] bool runs_a_program() const override { return true; }

    Options options() override {
        RecordingOptions& recording = request_.recording;
        return {
            text_option("--record", "DIR", "Write its launches there, with their data, as a suite",
                        recording.folder),
            list_option("--kernel", "NAME", "Record only this kernel; it may be repeated",
                        recording.kernels),
            integer_option("--launches",
                           "Record this many distinct launches of each kernel (default 3)", 1,
                           1'000'000, launches_),
            {"--max-size", "SIZE", "The most that a recording may take, such as 2G (default 256M)",
             [this](const std::string& text) { size_ = bytes_value(text); }},
            {"--allow", "KIND",
             "Take errors of this kind, such as launch, for warnings; it may be repeated",
             [this](const std::string& kind) {
                 request_.allowed.emplace_back(
                     layer::error_kinds.at(choice_value(kind, layer::error_kinds)));
             },
             true},
            text_option("--json", "FILE", "Write the report there, and not to standard error",
                        json_file_),
            timeout_option(request_.timeout)};
    }

    bool run(const Operands& operands, Console& console) override {
        expect_operands(operands, 1, operands.size(), "a program to run");
        request_.command = operands;
        RecordingOptions& recording = request_.recording;
        if (recording.folder.empty() && (launches_ || size_ || !recording.kernels.empty()))
            throw Error(Fault::usage, "--kernel, --launches and --max-size are for --record");
        recording.launches = launches_.value_or(recording.launches);
        recording.size = size_.value_or(recording.size);
        std::optional<AtomicFile> json;
        if (!json_file_.empty()) {
            for (const std::string& word : operands)
                protect_input(word, json_file_, "--json");
            json.emplace(json_file_);
        }

        Runtime runtime = make_runtime(default_engine_options());
        const TraceResult result = run_trace(runtime, request_, [&](const layer::Notice& notice) {
            if (!json && notice.severity == Severity::error)
                console.error(notice.message);
            else if (!json)
                console.warning(notice.message);
        });
        if (json) {
            json->write(json_line(to_json(request_, result)));
            json->commit();
        } else {
            summarize(result, console);
        }
        if (const Recording& made = result.recording; !made.suite.empty())
            console.note(fmt::format(
                "recorded {} in {}, {:.3g} MiB. It holds the program's sources and data, so "
                "look before you share it. To replay it: clfilter verify --suite {}",
                counted(made.cases.size(), "case"), printable(recording.folder),
                static_cast<double>(made.bytes) / mebibyte, printable(shell_word(made.suite))));
        else if (!recording.folder.empty())
            console.warning("nothing was recorded");
        if (const std::size_t errors = result.count(Severity::error); errors > 0)
            throw Error(Fault::kernel, "the trace of {} found {}{}", printable(operands[0]),
                        counted(errors, "fault"), json ? "; see " + printable(json_file_) : "");
        throw EndingPassedOn(result.ending);
    }

private:
    static void summarize(const TraceResult& result, Console& console) {
        for (const auto& [notice, count] : result.findings)
            if (count > 1 && notice.severity == Severity::error)
                console.note(fmt::format("{} more like this: {}", count - 1,
                                         split(notice.message, '\n')[0]));
        if (!result.kernels.empty())
            console.diagnostic(kernel_table(result.kernels));
        else if (result.processes > 0)
            console.note("the program has launched no kernel");
    }

    TraceRequest request_{.timeout = default_timeout};
    std::optional<std::size_t> launches_;
    std::optional<std::size_t> size_;
    std::string json_file_;
};

} // namespace

std::unique_ptr<Command> trace_command() {
    return std::make_unique<Trace>();
}

} // namespace clfilter
