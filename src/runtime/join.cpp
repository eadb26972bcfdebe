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
          output_(entries[first_].output), options_(settings_.read_for(output_)) {}

    /// The input whose failure `run` has thrown. Null if it is the output's.
    [[nodiscard]] const Entry* blamed() const { return blamed_; }

    void run(BatchListener& listener) {
        std::vector<std::string> warnings;
        FileReport report(job_.call.reporter, settings_.write.strip, warnings);
        const JoinSurvey survey(entries_, settings_, options_, survey_threads(), job_.call);
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            blamed_ = &entries_[i];
            entries_[i].expect_listed();
            survey.expect_readable(i);
        }
        blamed_ = nullptr;
        warn_of_order(report);
        Outputs outputs(output_, *settings_.format, settings_, report, survey.pages());
        outputs.joining = survey.joining();
        listener.begin(count_wanted(entries_));
        PageThread(job_).run_in_order(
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
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            FileOutcome& outcome = outcomes_[i];
            outcome.skip = entries_[i].skip;
            if (entries_[i].is_wanted()) {
                outcome.warnings.insert(outcome.warnings.end(), warnings.begin(), warnings.end());
                outcome.saved.assign(names.begin() + 1, names.end());
            }
            listener.finished(entries_[i], outcome);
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
              sequence(
                  join.job_, join.entries_[index], options, report,
                  [this, &join, run](PageThread& thread, ImageReader& reader, int) {
                      thread.append(reader, run.outputs, outcome);
                      run.outputs.joining->is_first = false;
                      ++join.pages_done_;
                  },
                  join.job_.is_batch) {}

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

    /// An input of one page is one task, so that threads open such files side by side. Any other
    /// has a task for each page, and one that ends it.
    PageTask next_task(const Run& run, const std::function<void()>& while_waiting) {
        if (!open_) {
            while (taken_ < entries_.size() && !entries_[taken_].is_wanted())
                ++taken_;
            if (taken_ == entries_.size())
                return {};
            if (run.survey.is_one_page(taken_++))
                return blamed_on(taken_ - 1, [this, run, index = taken_ - 1](PageThread& thread) {
                    add_lone_page(run, index, thread);
                });
        }
        const std::size_t index = taken_ - 1;
        try {
            if (!open_)
                open_ =
                    std::make_shared<Input>(*this, run, index, settings_.read_for(entries_[index]));
            if (PageTask task = open_->sequence.next(while_waiting))
                return blamed_on(index,
                                 [input = open_, task](PageThread& thread) { task(thread); });
        } catch (const Error&) {
            taken_ = entries_.size();
            open_.reset();
            return blamed_on(index, [failure = std::current_exception()](PageThread&) {
                std::rethrow_exception(failure);
            });
        }
        return [input = std::exchange(open_, nullptr)](PageThread& thread) {
            thread.wait_for_turn();
            input->end();
        };
    }

    void add_lone_page(const Run& run, std::size_t index, PageThread& thread) {
        ReadOptions options = thread.settings().read_for(entries_[index]);
        if (index > first_)
            thread.pages().executor().memory().begin_file(options);
        Input input(*this, run, index, options);
        while (const PageTask task = input.sequence.next([&] { thread.pages().give_up_memory(); }))
            task(thread);
        thread.wait_for_turn();
        input.end();
    }

    /// `task`, with its failure blamed on an entry.
    PageTask blamed_on(std::size_t index, PageTask task) {
        return [this, index, task = std::move(task)](PageThread& thread) {
            try {
                task(thread);
            } catch (const Error&) {
                thread.wait_for_turn();
                blamed_ = &entries_[index];
                throw;
            }
        };
    }

    const std::vector<Entry>& entries_;
    const JobSettings& settings_;
    const RunningJob& job_;
    std::vector<FileOutcome> outcomes_;
    std::size_t first_;
    const Entry* blamed_ = nullptr;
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
        const Entry* input = join.blamed();
        const std::string text = !input || error.parts().path == input->shown()
                                     ? error.what()
                                     : input->shown() + ": " + error.what();
        failed(input ? *input : *std::ranges::find_if(entries, &Entry::is_wanted), {.error = text});
        throw Error(Fault::file, "{}; nothing was joined", text);
    }
}

} // namespace clfilter
