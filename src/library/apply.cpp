#include "base/os/signals.hpp"
#include "base/text.hpp"
#include "frontend/apply_options.hpp"
#include "frontend/file_options.hpp"
#include "frontend/json.hpp"
#include "library/array_job.hpp"
#include "library/runtimes.hpp"
#include "library/words.hpp"
#include "library/work.hpp"
#include "runtime/chain_reach.hpp"

namespace clfilter {
namespace {

class FileReports : public BatchListener {
public:
    explicit FileReports(bool is_dry_run) : is_dry_run_(is_dry_run) {}

    void finished(const Entry& entry, const FileOutcome& outcome) override {
        if (!outcome.error.empty())
            errors.push_back(outcome.error);
        if (!outcome.error.empty() || !entry.is_folder)
            list.push_back(outcome_json(entry, outcome, is_dry_run_));
    }

    Json list = Json::array();
    std::vector<std::string> errors;

private:
    bool is_dry_run_;
};

void run_into_files(ApplyOptions& given, const Call& call, std::string& report) {
    Job& job = given.job;
    job.destination.path = path_of(job.destination.path.c_str());
    given.settle_chain();
    given.check_destination();
    const QuietWrites quiet;
    FileReports reports(job.dry_run);
    try {
        run_job(runtime_for(given.engine, job.settings.read.limits.memory), job, call,
                {reports, std::bind_front(&FileReports::finished, &reports)});
    } catch (...) {
        report = json_line(reports.list);
        throw;
    }
    report = json_line(reports.list);
    if (const std::vector<std::string>& errors = reports.errors; !errors.empty())
        throw Error(Fault::file, "{}{}", errors[0],
                    errors.size() == 1
                        ? ""
                        : fmt::format("\n{} failed in all", counted(errors.size(), "file")));
}

} // namespace

void apply_to_picture(WordList words, const clfilter_picture& input, clfilter_picture& output,
                      const Call& call) {
    ApplyOptions given;
    Entry entry = entry_of(input);
    take_chain(words,
               given.chain.options() + given.for_pictures() +
                   Options{given.format_option(), given.base_option(), index_option(entry.index)});
    if (entry.held && given.seed && !entry.index)
        entry.index = 0;
    Job& job = given.job;
    job.selection.given = {entry};
    const bool has_array = output.array.axes != 0 || output.array.data;
    if (output.bytes || (output.path && has_array))
        throw Error(Fault::usage, "an output is a path, an array, or all zeros for a new array");
    if (output.path) {
        job.destination.path = output.path;
        if (entry.held && job.destination.is_folder(job.selection))
            throw Error(Fault::usage, About{printable(output.path)},
                        "{} needs a file's name, and this is a folder", entry.path);
        std::string report;
        run_into_files(given, call, report);
        return;
    }
    job.destination.arrays = Destination::Arrays::one;
    given.settle_chain();
    const auto target =
        has_array ? std::optional(view_of(output.array, "the output")) : std::nullopt;
    const OwnedArray made = run_into_array(
        runtime_for(given.engine, job.settings.read.limits.memory), job, target, call);
    if (!target)
        output.array = made.for_caller();
}

void apply_to_files(WordList words, WordList paths, const Call& call, std::string& report) {
    ApplyOptions given;
    take_chain(words, given.chain.options() + given.for_files() + given.for_pictures());
    std::vector<std::string> inputs;
    for (; paths && *paths; ++paths)
        inputs.push_back(path_of(*paths));
    Selection& selection = given.job.selection;
    selection.list = path_of(selection.list.c_str());
    select_paths(selection, inputs);
    run_into_files(given, call, report);
}

std::optional<int> reach_of_words(WordList words, const Call& call) {
    ApplyOptions given;
    take_chain(words, given.chain.options() + given.for_files() + given.for_pictures());
    given.settle_chain();
    const Job& job = given.job;
    return reach_of(
        ChainRequest(job.filters, job.source, call.reporter, job.settings.read.codes.are_labels),
        job.settings.run.rules);
}

} // namespace clfilter
