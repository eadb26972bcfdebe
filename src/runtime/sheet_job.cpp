#include "runtime/sheet_job.hpp"

#include "base/os/scratch_folder.hpp"
#include "batch/output_names.hpp"
#include "codec/formats.hpp"
#include "image/lettering.hpp"
#include "runtime/dry_run.hpp"
#include "runtime/job_work.hpp"
#include "runtime/sheet.hpp"

namespace clfilter {
namespace {

/// Keeps the outcomes, which are told once the sheet is there.
class CellListener : public BatchListener {
public:
    CellListener(const std::vector<Entry>& entries, BatchListener& user)
        : outcomes(entries.size()), entries_(entries), user_(user) {}

    void progress() override { user_.progress(); }
    void finished(const Entry& entry, const FileOutcome& outcome) override {
        outcomes[&entry - entries_.data()] = outcome;
    }

    std::vector<FileOutcome> outcomes;

private:
    const std::vector<Entry>& entries_;
    BatchListener& user_;
};

std::optional<Saving> saving_of(const FilterText& filter) {
    const std::string name = with_plain_name(filter.text.substr(0, filter.text.find(':')));
    return trim(name) == "save" ? parse_step(filter.text).links.saving : std::nullopt;
}

/// What each result of a page is called, in the order of the chain. The one at its end comes last,
/// unless a `save` has just taken it.
std::vector<std::string> result_names(const Job& job) {
    std::vector<std::string> names;
    for (const FilterText& filter : job.filters)
        if (const auto saving = saving_of(filter)) {
            const std::string& suffix = saving->suffix;
            const std::string name =
                suffix.substr(std::min(suffix.find_first_not_of("-_. "), suffix.size()));
            names.push_back(name.empty() ? saving->format : name);
        }
    if (!saving_of(job.filters.back()))
        names.push_back(names.empty() ? "" : job.filters.back().text);
    return names;
}

/// The job with each result fitted into a square of `side`, as a PNG in sRGB.
Job job_for_cells(Job job, int side) {
    std::vector<FilterText> to_cell{{fmt::format("thumbnail:{0}x{0}", side)}};
    if (!job.settings.read.codes.are_labels)
        to_cell.push_back({"srgb"});
    std::vector<FilterText> filters;
    for (const FilterText& filter : job.filters) {
        // A decoder shrinks only for a first filter.
        if (!saving_of(filter) && !job.settings.is_unfiltered)
            filters.push_back(filter);
        if (!saving_of(filter) || &filter == &job.filters.back())
            continue;
        filters.push_back({"keep:before-its-cell"});
        filters.insert(filters.end(), to_cell.begin(), to_cell.end());
        filters.insert(filters.end(),
                       {{fmt::format("save:-{}", filters.size())}, {"use:@before-its-cell"}});
    }
    filters.insert(filters.end(), to_cell.begin(), to_cell.end());
    job.filters = std::move(filters);
    job.destination = {
        .splits = true, .first_page = job.destination.first_page, .sheet_columns = 0};
    job.settings.format = writable_format("png");
    job.settings.write = {.compression = 1, .strip = true};
    job.settings.is_preview = true;
    job.settings.is_unfiltered = job.settings.make_folders = false;
    return job;
}

/// As far as it matters for the columns.
std::size_t expected_pages(const Job& job, const ChainRequest& chain,
                           const std::vector<Entry>& entries) {
    JobSettings settings = job.settings;
    settings.earlier_stages.assign(chain.stages().begin(), chain.stages().end() - 1);
    std::size_t pages = 0;
    for (auto entry = entries.begin(); entry != entries.end() && pages < cells_for_most_columns;
         ++entry) {
        try {
            if (entry->is_wanted())
                pages += entry->is_pipe() || entry->held ? 1 : count_pages(settings, *entry);
        } catch (const Error&) {
            continue; // The work reports it.
        }
    }
    return pages;
}

} // namespace

bool run_sheet(Runtime& runtime, const Job& job, const ChainRequest& given,
               const std::vector<Entry>& entries, const Call& call, const JobListener& listener) {
    expect_lettering();
    const std::string& output = job.destination.path;
    const std::vector<std::string> names = result_names(job);
    const int asked = job.destination.sheet_columns.value_or(0);
    const int columns =
        asked > 0 ? asked : sheet_columns(names.size() * expected_pages(job, given, entries));
    const Job cell_job = job_for_cells(job, largest_cell(columns));
    Reporter silent; // The chain has been read once.
    ChainRequest chain(cell_job.filters, cell_job.source, silent,
                       job.settings.read.codes.are_labels);
    std::vector<std::string> warnings;
    FileReport report(call.reporter, true, warnings);
    ImageWriter writer(output, job.settings.format ? *job.settings.format : *writable_format("png"),
                       job.settings.write, report);

    const ScratchName scratch(make_temporary_folder());
    std::vector<Entry> inputs = entries;
    for (Entry& input : inputs) {
        input.unnumbered = fmt::format("{}/{}.png", scratch.path(), &input - inputs.data());
        input.output = page_name(input.unnumbered, job.destination.first_page);
    }
    CellListener cell_listener(inputs, listener.batch);
    listener.batch.begin(count_wanted(entries));
    const bool succeeded =
        run_entries(runtime, cell_job, chain, {chain.pictures(), chain.savings()}, inputs, call,
                    {cell_listener});

    std::vector<Cell> cells;
    const bool names_file = names.size() == 1 || count_wanted(entries) > 1;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const FileOutcome& outcome = cell_listener.outcomes[i];
        if (!inputs[i].is_wanted() || !outcome.error.empty())
            continue;
        const auto pages = static_cast<int>((outcome.saved.size() + 1) / names.size());
        for (int page = job.destination.first_page; page < job.destination.first_page + pages;
             ++page) {
            std::vector<std::string> files =
                names_for(page_name(inputs[i].unnumbered, page), chain.savings());
            std::rotate(files.begin(), files.begin() + 1, files.end());
            for (std::size_t k = 0; k < files.size(); ++k) {
                std::vector<std::string> parts{names_file ? std::string(inputs[i].relative()) : "",
                                               pages > 1 ? std::to_string(page) : "", names[k]};
                std::erase(parts, "");
                cells.push_back({files[k], printable(join(parts, ", "))});
            }
        }
    }
    if (!cells.empty()) {
        draw_sheet(cells, columns, job.settings.read.limits, writer, call);
        writer.commit();
        report.warn_of_losses(printable(output));
    }
    for (std::size_t i = 0; i < entries.size(); ++i) {
        cell_listener.outcomes[i].saved.clear();
        listener.batch.finished(entries[i], cell_listener.outcomes[i]);
    }
    listener.batch.end();
    return succeeded;
}

} // namespace clfilter
