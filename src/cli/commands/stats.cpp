#include "base/os/subprocess.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "cli/batch_report.hpp"
#include "cli/command.hpp"
#include "cli/own_process.hpp"
#include "cli/stats_report.hpp"
#include "frontend/chain_options.hpp"
#include "frontend/file_options.hpp"
#include "frontend/shared_options.hpp"
#include "runtime/job.hpp"

namespace clfilter {
namespace {

/// The statistics of all files together.
struct Total {
    Measured measured;
    std::size_t files = 0;
    std::string refusal;

    void add(const Entry& entry, const Measured& file) {
        ++files;
        if (!measured.add(file) && refusal.empty())
            refusal = fmt::format("there is no total, since {} is {} and the first file {}; "
                                  "-f depth:float gives all one scale",
                                  quote(entry.path), file.extent.format.name(),
                                  measured.extent.format.name());
    }
};

class Stats : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"stats",
                "INPUT... [-f FILTER]...",
                "Measure the range, mean, deviation and sharpness of images",
                {"stats photo.jpg", "stats photos/ -r --csv > photos.csv",
                 "stats data/ -r -f rgb -f depth:float --total"}};
    }

    Options options() override {
        return Options{json_option(json_), flag_option("--csv", "Print the result as CSV", csv_),
                       flag_option("--total", "Add a result for all files together", has_total_)} +
               chain_.options() + selection_options(job_.selection) +
               Options{jobs_option(job_.jobs), timeout_option(job_.timeout),
                       codec_option(job_.settings.codec)} +
               read_options(job_.settings.read) + meaning_options(job_.settings.read) +
               run_options(job_.settings.run) + source_options(job_.source) +
               engine_options(engine_);
    }

    bool run(const Operands& operands, Console& console) override {
        select_paths(job_.selection, operands);
        check_read_options(job_.settings.read);
        if (json_ && csv_)
            throw Error(Fault::usage, "choose either --json or --csv");
        using Form = StatsReport::Form;
        StatsReport results(console, json_ ? Form::json : csv_ ? Form::csv : Form::table);
        Total total;
        const auto print = [&](const Entry& entry, const FileOutcome& outcome) {
            if (!outcome.error.empty()) {
                results.add_failure(entry.path, outcome.error);
            } else if (!outcome.result.empty()) {
                const auto file = from_wire<Measured>(outcome.result);
                results.add(entry.path, file);
                total.add(entry, file);
            }
        };
        BatchReport report(console, "measured", job_.selection.is_one_file(), print);
        const bool succeeded = measure(report, console);
        if (has_total_ && total.refusal.empty())
            results.add_total(total.measured, total.files);
        results.end();
        if (has_total_ && !total.refusal.empty())
            throw Error(Fault::file, "{}", total.refusal);
        return succeeded;
    }

private:
    bool measure(BatchListener& report, Console& console) {
        job_.settings.is_unfiltered = chain_.arguments().empty();
        job_.filters =
            job_.settings.is_unfiltered ? std::vector<FilterText>{{"copy"}} : chain_.filters();
        engine_.compile_helper = own_program();
        console.drops_kernel_printf = json_ || csv_;
        Runtime runtime = make_runtime(engine_, job_.settings.read.limits.memory);
        return run_job(runtime, job_, console, {report});
    }

    ChainOptions chain_;
    EngineOptions engine_ = default_engine_options();
    Job job_{.destination = {.measures = true}, .jobs = default_jobs(), .timeout = default_timeout};
    bool json_ = false;
    bool csv_ = false;
    bool has_total_ = false;
};

} // namespace

std::unique_ptr<Command> stats_command() {
    return std::make_unique<Stats>();
}

} // namespace clfilter
