#include "runtime/join.hpp"

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "batch/output_names.hpp"
#include "runtime/join_survey.hpp"
#include "runtime/page_sequence.hpp"

#include <algorithm>
#include <cctype>

namespace clfilter {
namespace {

/// Whether `second` follows `first` by its bytes, although it has a shorter number: f10, f2.
bool is_out_of_order(const std::string& first, const std::string& second) {
    const auto is_digit = [](unsigned char c) { return std::isdigit(c) != 0; };
    const auto [a, b] = std::mismatch(first.begin(), first.end(), second.begin(), second.end());
    const auto digits = std::find_if_not(b, second.end(), is_digit) - b;
    return first < second && digits > 0 && std::find_if_not(a, first.end(), is_digit) - a > digits;
}

class Join {
public:
    Join(const RunningJob& job, const std::vector<Entry>& entries)
        : entries_(entries), settings_(job.settings), job_(job), outcomes_(entries.size()),
          first_(std::ranges::find_if(entries, &Entry::is_wanted) - entries.begin()),
          current_(first_), output_(entries[current_].output),
          options_(settings_.read_for(output_)) {}

    /// The entry that is being worked on.
    [[nodiscard]] const Entry& current() const { return entries_[current_]; }

    void run(BatchListener& listener) {
        std::vector<std::string> warnings;
        FileReport report(job_.call.reporter, settings_.write.strip, warnings);
        const JoinSurvey survey(entries_, options_, survey_threads(), job_.call);
        for_each_wanted([&](FileOutcome&) { survey.expect_readable(current_); });
        warn_of_order(report);
        Outputs outputs(output_, *settings_.format, settings_, report, survey.pages());
        outputs.joining = survey.joining();
        listener.begin(count_wanted(entries_));
        PageWorker(job_).run_in_order(
            [&](const auto& while_waiting) {
                return next_task({survey, outputs, listener}, while_waiting);
            },
            true);
        if (survey.pages() != 0 && survey.pages() != pages_done_)
            outputs.main().writer.file().fail(
                "another program has changed an input during this run");
        outputs.commit(&job_.files_done);
        report.warn_of_losses(printable(output_));

        const std::vector<std::string> names = names_for(output_, settings_.savings);
        for_each_wanted([&](FileOutcome& outcome) {
            outcome.warnings.insert(outcome.warnings.end(), warnings.begin(), warnings.end());
            outcome.saved.assign(names.begin() + 1, names.end());
        });
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            outcomes_[i].skip = entries_[i].skip;
            listener.finished(entries_[i], outcomes_[i]);
        }
        listener.end();
    }

private:
    struct Run {
        const JoinSurvey& survey;
        Outputs& outputs;
        BatchListener& listener;
    };

    /// An entry whose pages are being added.
    struct Input {
        Input(Join& join, const Run& run, std::size_t index, const ReadOptions& options)
            : listener(run.listener), outcome(join.outcomes_[index]),
              report(join.job_.call.reporter, join.settings_.write.strip, outcome.warnings),
              sequence(join.entries_[index].path, options, report,
                       [this, &join, run](PageWorker& worker, ImageReader& reader, int) {
                           worker.append(reader, run.outputs, outcome);
                           run.outputs.joining->is_first = false;
                           ++join.pages_done_;
                       }) {}

        void end() {
            report.warn_of_losses(sequence.name());
            outcome.ms = watch.ms();
            listener.progress();
        }

        Stopwatch watch;
        BatchListener& listener;
        FileOutcome& outcome;
        FileReport report;
        PageSequence sequence;
    };

    void for_each_wanted(const std::function<void(FileOutcome&)>& use) {
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            if (entries_[i].is_wanted() || entries_[i].error != 0) {
                current_ = i;
                current().expect_listed();
                use(outcomes_[i]);
            }
        }
    }

    void warn_of_order(Reporter& reporter) const {
        const Entry* last = nullptr;
        for (const Entry& entry : entries_) {
            if (!entry.is_wanted())
                continue;
            if (last && is_out_of_order(last->path, entry.path)) {
                reporter.warning(fmt::format("{} is joined before {}; pad the numbers with zeros, "
                                             "or name the files in the order that you want",
                                             quote(last->path), quote(entry.path)));
                return;
            }
            last = &entry;
        }
    }

    [[nodiscard]] int survey_threads() const {
        return affordable_ample_jobs(options_.limits, settings_.write.threads);
    }

    /// An input of one page is one task, so that workers open such files side by side. Any other
    /// has a task for each page, and one that ends it.
    PageTask next_task(const Run& run, const std::function<void()>& while_waiting) {
        if (!open_) {
            while (taken_ < entries_.size() && !entries_[taken_].is_wanted())
                ++taken_;
            if (taken_ == entries_.size())
                return {};
            if (run.survey.is_one_page(taken_++))
                return about(taken_ - 1, [this, run, index = taken_ - 1](PageWorker& worker) {
                    add_lone_page(run, index, worker);
                });
        }
        const std::size_t index = taken_ - 1;
        try {
            if (!open_)
                open_ = std::make_shared<Input>(*this, run, index, options_);
            if (PageTask task = open_->sequence.next(while_waiting))
                return about(index, [input = open_, task](PageWorker& worker) { task(worker); });
        } catch (const Error&) {
            taken_ = entries_.size();
            open_.reset();
            return about(index, [failure = std::current_exception()](PageWorker&) {
                std::rethrow_exception(failure);
            });
        }
        return [input = std::exchange(open_, nullptr)](PageWorker& worker) {
            worker.wait_for_turn();
            input->end();
        };
    }

    void add_lone_page(const Run& run, std::size_t index, PageWorker& worker) {
        ReadOptions options = worker.settings().read_for(output_);
        if (index > first_)
            worker.pages().executor().memory().begin_file(options);
        Input input(*this, run, index, options);
        while (const PageTask task = input.sequence.next({}))
            task(worker);
        worker.wait_for_turn();
        input.end();
    }

    /// `task`, with its failure blamed on an entry.
    PageTask about(std::size_t index, PageTask task) {
        return [this, index, task = std::move(task)](PageWorker& worker) {
            try {
                task(worker);
            } catch (const Error&) {
                worker.wait_for_turn();
                current_ = index;
                throw;
            }
        };
    }

    const std::vector<Entry>& entries_;
    const JobSettings& settings_;
    const RunningJob& job_;
    std::vector<FileOutcome> outcomes_;
    std::size_t first_;
    std::size_t current_;
    std::string output_;
    ReadOptions options_;
    int pages_done_ = 0;
    std::size_t taken_ = 0;       ///< The entries that have been given to the pool.
    std::shared_ptr<Input> open_; ///< The last of them, if it may have more pages.
};

} // namespace

void join_files(const RunningJob& job, const std::vector<Entry>& entries, BatchListener& listener,
                const std::function<void(const Entry&, const FileOutcome&)>& failed) {
    Join join(job, entries);
    try {
        join.run(listener);
    } catch (const Error& error) {
        if (error.fault() != Fault::file)
            throw;
        const Entry& entry = join.current();
        const std::string text = error.parts().path == entry.shown()
                                     ? error.what()
                                     : entry.shown() + ": " + error.what();
        failed(entry, {.error = text});
        throw Error(Fault::file, "{}; nothing was joined", text);
    }
}

} // namespace clfilter
