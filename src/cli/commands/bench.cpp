#include "base/text.hpp"
#include "cli/bench_options.hpp"
#include "cli/own_process.hpp"
#include "frontend/chain_options.hpp"
#include "frontend/json.hpp"
#include "frontend/shared_options.hpp"
#include "verify/timing.hpp"

namespace clfilter {
namespace {

double gigabytes_a_second(double bytes, double ms) {
    return ms > 0 ? bytes / ms / 1e6 : 0;
}

double rate_of(const PassTime& pass) {
    return gigabytes_a_second(static_cast<double>(pass.command.bytes), pass.command.ms);
}

double copy_rate(const Extent& extent, const BenchResult& result) {
    return gigabytes_a_second(2.0 * static_cast<double>(extent.row_bytes()) * extent.height,
                              result.copy_ms);
}

std::string describe(const BenchResult& result, const Extent& extent) {
    std::string text = fmt::format(
        "kernel_ms  {:.4g} ({:.2f}x a copy), spread {:.0f}%\ncopy_ms    {:.4g} ({:.4g} GB/s)\n",
        result.kernel_ms, result.kernel_ms / result.copy_ms, 100 * result.spread, result.copy_ms,
        copy_rate(extent, result));
    if (result.user_kernel_ms > 0)
        text += fmt::format("user_kernel_ms  {:.4g}, without converting its pixels\n",
                            result.user_kernel_ms);
    constexpr auto row = "  {:24} {:>9} {:>6} {:>7} {:>7} {:>7} {:>7} {:>7}\n";
    text +=
        fmt::format(row, "pass", "ms", "spread", "GB/s", "of copy", "group", "local", "private");
    for (const PassTime& pass : result.passes) {
        const TimedCommand& command = pass.command;
        text += fmt::format(
            row,
            printable(command.name) + (pass.launches > 1 ? fmt::format(" x{}", pass.launches) : ""),
            fmt::format("{:.4g}", command.ms), fmt::format("{:.0f}%", 100 * pass.spread),
            fmt::format("{:.4g}", rate_of(pass)),
            fmt::format("{:.0f}%", 100 * rate_of(pass) / copy_rate(extent, result)),
            group_name(command), fmt::format("{} B", command.local_bytes),
            fmt::format("{} B", command.private_bytes));
    }
    return text;
}

Json to_json(const BenchResult& result) {
    Json passes = Json::array();
    for (const PassTime& pass : result.passes)
        passes.push_back({{"name", pass.command.name},
                          {"yours", pass.command.is_users},
                          {"launches", pass.launches},
                          {"ms", pass.command.ms},
                          {"spread", pass.spread},
                          {"gb_per_s", rate_of(pass)},
                          {"group", group_name(pass.command)},
                          {"local_bytes", pass.command.local_bytes},
                          {"private_bytes", pass.command.private_bytes}});
    return {{"kernel_ms", result.kernel_ms},
            {"user_kernel_ms", result.user_kernel_ms},
            {"copy_ms", result.copy_ms},
            {"spread", result.spread},
            {"passes", passes}};
}

class Bench : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {
            "bench",
            "[PICTURE] -f FILTER... | --suite FILE.toml CASE",
            "Time a chain on the device",
            {"bench -f laplacian", "bench -f laplacian --size 1920x1080 --pixels gray16 --json",
             "bench photo.jpg -f fast.cl --against slow.cl --build-option=-cl-fast-relaxed-math",
             "bench --suite launches/suite.toml blur-1"}};
    }

    Options options() override {
        return chain_.options() + picture_.options() +
               Options{text_option("--against", "FILTER",
                                   "Also time this filter, kernel or recipe, in turns", against_),
                       timed_suite_option(suite_), timeout_option(timeout_), json_option(json_)} +
               run_options(run_) + source_options(source_) + engine_options(engine_);
    }

    bool run(const Operands& operands, Console& console) override {
        console.drops_kernel_printf = true;
        if (!suite_.empty())
            return time_case(operands, console);
        const std::vector<FilterText> filters = chain_.filters();
        for (const FilterText& filter : filters)
            filters_.push_back(filter.text);
        TimeChains request{{{filters, source_, console}}, picture_.picture(operands), run_};
        if (!against_.empty()) {
            // So the worth of a flag shows against the same kernel without it.
            SourceOptions plain = source_;
            plain.build_options.clear();
            request.chains.emplace_back(filters_in({against_}), plain, console);
        }
        Runtime runtime = make_runtime(engine_);
        bool has_kernels = false;
        for (ChainRequest& chain : request.chains) {
            chain.settle(runtime, timeout_, console);
            has_kernels |= !chain.kernels().empty();
        }
        print(has_kernels ? runtime.ask(request, request.chains[0].supervision(timeout_), console)
                          : request.serve(runtime, console),
              request.picture.extent(), console);
        return true;
    }

private:
    bool time_case(const Operands& operands, Console& console) const {
        if (!chain_.arguments().empty() || picture_.is_given() || !against_.empty())
            throw Error(Fault::usage,
                        "a case of a --suite has its own kernel and data, and takes no --against");
        const KernelTest test = launch_case(suite_, operands, {.source = source_});
        const KernelSource source =
            load_kernel_source(test.subject[0].text, test.source, test.subject[0].folder);
        const auto timed = make_runtime(engine_).ask(
            TimeLaunches{{{source, std::get<LaunchRequest>(test.reference)}}},
            {printable(source.path), timeout_}, console);
        const BenchResult& result = timed.results[0];
        Json json{{"device", timed.device}, {"case", test.name}, {"runs", result.runs}};
        json.update(to_json(result));
        json.erase("copy_ms");
        const TimedCommand& launch = result.passes[0].command;
        console.result(
            json_ ? json_line(json)
                  : fmt::format("device     {}\ncase       {}, median of {} runs\nkernel_ms  "
                                "{:.4g}, spread {:.0f}%\n"
                                "group      {}, {} B of local and {} B of private memory\n",
                                printable(timed.device), printable(test.name), result.runs,
                                result.kernel_ms, 100 * result.spread, group_name(launch),
                                launch.local_bytes, launch.private_bytes));
        return true;
    }

    void print(const TimeChains::Reply& timed, const Extent& extent, Console& console) const {
        const std::vector<BenchResult>& results = timed.results;
        const BenchResult& own = results.front();
        const BenchResult& other = results.back();
        const char* shape = shape_names.at(static_cast<int>(timed.shape));
        const bool both_users = own.user_kernel_ms > 0 && other.user_kernel_ms > 0;
        const double speedup = both_users ? other.user_kernel_ms / own.user_kernel_ms
                                          : other.kernel_ms / own.kernel_ms;
        if (json_) {
            Json result{{"device", timed.device},
                        {"filters", filters_},
                        {"width", extent.width},
                        {"height", extent.height},
                        {"pixels", extent.format.name()},
                        {"shape", shape},
                        {"runs", own.runs},
                        {"copy_gb_per_s", copy_rate(extent, own)}};
            result.update(to_json(own));
            if (results.size() > 1) {
                result["against"] = to_json(other);
                result["against"]["filter"] = against_;
                result["speedup"] = speedup;
            }
            console.result(json_line(result));
            return;
        }
        console.result(fmt::format("device     {}\nimage      {}, {} shape, median of {} runs\n{}",
                                   printable(timed.device), extent.name(), shape, own.runs,
                                   describe(own, extent)));
        if (results.size() > 1)
            console.result(fmt::format("against    {}\n{}speedup    {:.2f}x, by {}\n",
                                       printable(against_), describe(other, extent), speedup,
                                       both_users ? "user_kernel_ms" : "kernel_ms"));
    }

    ChainOptions chain_;
    PictureOptions picture_;
    std::vector<std::string> filters_;
    std::string against_;
    std::string suite_;
    RunOptions run_;
    SourceOptions source_;
    EngineOptions engine_ = default_engine_options();
    double timeout_ = default_timeout;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> bench_command() {
    return std::make_unique<Bench>();
}

} // namespace clfilter
