#include "base/os/limits.hpp"
#include "base/os/standard_streams.hpp"
#include "base/os/subprocess.hpp"
#include "base/text.hpp"
#include "batch/output_conflicts.hpp"
#include "cli/batch_report.hpp"
#include "cli/command.hpp"
#include "cli/own_process.hpp"
#include "cli/stray_words.hpp"
#include "cli/watch.hpp"
#include "frontend/apply_options.hpp"
#include "frontend/file_options.hpp"
#include "frontend/json.hpp"

namespace clfilter {
namespace {

class Apply : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {
            "apply",
            "INPUT... [-f FILTER]... -o OUTPUT",
            "Run a chain of filters over files or folders",
            {"apply photo.jpg -f laplacian -o edges.png", "apply photo.heic -o photo.jpg",
             ("apply scans/ -f gray -f trim:frame -f deskew:edges -f trim:frame -f "
              "binarize:double-below=1800 "
              "-f despeckle:32:apart=50 --depth 1 --join -o clean.tif"),
             "apply photos/ -f thumbnail:1600x1600 -f srgb -o web/ --format webp --strip --update",
             "apply photos/ --sheet=6 -o sheet.jpg",
             "apply stack.tif -f depth:float:raw=yes -f tophat:15 -o flat.npy",
             "apply photo.png -f my.cl:gain=2 -o out.png --watch"}};
    }

    Options options() override {
        return headed("The chain", given_.chain.options()) + given_.for_files() +
               given_.for_pictures() +
               Options{flag_option("--watch",
                                   "Run again whenever a kernel, a recipe or an input changes",
                                   watch_),
                       json_option(json_)};
    }

    bool run(const Operands& operands, Console& console) override {
        select_paths(job_.selection, operands);
        given_.settle_chain();
        refuse_parts_of_a_chain(operands, console.quiet);
        given_.check_destination();
        check_standard_output();
        given_.engine.compile_helper = own_program();
        if (json_ || is_standard_output(job_.destination.path))
            console.drops_kernel_printf = true;
        if (job_.destination.in_place) // Each of thousands of folders may have a journal open.
            allow_most_open_files();
        if (watch_)
            watch_inputs(console);
        return run_once(console);
    }

private:
    void check_standard_output() const {
        if (job_.destination.path != standard_stream)
            return;
        if (json_)
            throw Error(Fault::usage, "--json and -o - cannot share standard output");
        if (!job_.dry_run && is_terminal(standard_output))
            throw Error(Fault::usage, "-o - would print an image to the terminal")
                .with_hint("redirect it");
    }

    [[noreturn]] void watch_inputs(Console& console) {
        if (job_.destination.in_place || job_.destination.skip_existing ||
            job_.destination.path == standard_stream || job_.selection.list == standard_stream ||
            std::ranges::count(job_.selection.paths, standard_stream) > 0)
            throw Error(Fault::usage, "--watch writes the same files again and again, so it cannot "
                                      "have -, --in-place or --skip-existing");
        const auto inputs = [&] {
            std::vector<std::string> paths;
            for (const Entry& entry : plan_outputs(job_.selection, job_.destination))
                if (entry.is_wanted())
                    paths.push_back(entry.path);
            return paths;
        };
        watch(console, inputs, [&](const PathNotice& notice) {
            given_.settle_chain(notice);
            return run_once(console);
        });
    }

    bool run_once(Console& console) const {
        const auto print_result = [&](const Entry& entry, const FileOutcome& outcome) {
            print(entry, outcome, console);
        };
        BatchReport report(console,
                           job_.dry_run                     ? "to write"
                           : job_.destination.sheet_columns ? "on the sheet"
                           : job_.destination.joins         ? "joined"
                           : job_.destination.splits        ? "split"
                                                            : "written",
                           job_.selection.is_one_file(), print_result);
        const auto only_file = [&](const Entry& entry, const FileOutcome& outcome) {
            if (outcome.skip == Skip::replaced)
                console.note(printable(entry.path) +
                             ": skipped, as another run of this chain has replaced it");
            print_result(entry, outcome);
        };
        const auto interrupted = [&](std::size_t done, std::size_t files) {
            console.last_words(fmt::format("interrupted with {} of {} done{}", done,
                                           counted(files, "file"),
                                           files < 2 || job_.destination.joins ? ""
                                           : job_.destination.in_place || job_.destination.updates
                                               ? "; the same command does the rest"
                                               : "; --skip-existing does the rest"));
        };
        const auto left_unfinished = [&](const std::string& journals) {
            console.note(fmt::format("the same command tries only the files that are left, for as "
                                     "long as {} is kept",
                                     journals));
        };
        try {
            Runtime runtime = make_runtime(given_.engine, job_.settings.read.limits.memory);
            return run_job(runtime, job_, console,
                           {report, only_file, interrupted, left_unfinished});
        } catch (const Error&) {
            console.status("");
            throw;
        }
    }

    void print(const Entry& entry, const FileOutcome& outcome, Console& console) const {
        const bool failed = !outcome.error.empty();
        const bool wanted = entry.is_wanted() && outcome.skip == Skip::no;
        if (json_ && (failed || !entry.is_folder))
            console.result(json_line(outcome_json(entry, outcome, job_.dry_run)));
        else if (job_.dry_run && wanted && !failed)
            for (std::size_t i = 0; i <= outcome.saved.size(); ++i)
                console.result(
                    fmt::format("{} -> {}\n", printable(entry.path),
                                printable(i == 0 ? entry.output : outcome.saved[i - 1])));
    }

    ApplyOptions given_;
    Job& job_ = given_.job;
    bool watch_ = false;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> apply_command() {
    return std::make_unique<Apply>();
}

} // namespace clfilter
