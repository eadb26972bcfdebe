#include "runtime/job_requests.hpp"

#include "codec/formats.hpp"

namespace clfilter {
namespace {

using EventKind = FilterFiles::Event::Kind;

class RelayedListener : public BatchListener {
public:
    RelayedListener(const std::vector<Entry>& entries,
                    std::function<void(const FilterFiles::Event&)> tell)
        : entries_(entries), tell_(std::move(tell)) {}

    void begin(std::size_t wanted) override { tell_({EventKind::begin, wanted}); }
    void end() override { tell_({EventKind::end}); }
    void progress() override { tell_({EventKind::progress}); }
    void finished(const Entry& entry, const FileOutcome& outcome) override {
        tell_of(EventKind::finished, entry, outcome);
    }
    void tell_of(EventKind kind, const Entry& entry, const FileOutcome& outcome) const {
        tell_({kind, static_cast<std::size_t>(&entry - entries_.data()), outcome});
    }

private:
    const std::vector<Entry>& entries_;
    std::function<void(const FilterFiles::Event&)> tell_;
};

} // namespace

Job for_worker(Job job) {
    job.settings.format = nullptr;
    job.source.on_path = nullptr;
    return job;
}

bool run_files_in_worker(Runtime& runtime, const FileWork& work, const Call& call) {
    const FileFormat* format = work.job.settings.format;
    const FilterFiles request{
        for_worker(work.job), format ? format->extensions.front() : "", work.chain, work.entries,
        work.journals ? work.journals->parts() : std::vector<Journals::Part>()};
    Supervision supervision = work.chain.supervision(work.job.timeout);
    supervision.files_done = &work.files_done;
    BatchListener& batch = work.listener.batch;
    bool is_under_way = false;
    const auto hear = [&](const FilterFiles::Event& event) {
        is_under_way = event.kind != EventKind::end && event.kind != EventKind::only_file;
        switch (event.kind) {
        case EventKind::begin:
            return batch.begin(event.number);
        case EventKind::progress:
            return batch.progress();
        case EventKind::finished:
            return batch.finished(work.entries.at(event.number), event.outcome);
        case EventKind::only_file:
            return work.listener.only_file(work.entries.at(event.number), event.outcome);
        case EventKind::end:
            return batch.end();
        }
    };
    try {
        return runtime.ask(request, supervision, call, hear);
    } catch (...) {
        if (is_under_way && !work.job.destination.joins) // The worker is gone.
            batch.end();
        throw;
    }
}

bool FilterFiles::serve(Runtime& runtime, const Call& call,
                        const std::function<void(const Event&)>& tell) const {
    Job own = job;
    own.settings.format = writable_format(format);
    Journals opened(journals);
    RelayedListener batch(entries, tell);
    const JobListener listener{
        batch, std::bind_front(&RelayedListener::tell_of, &batch, EventKind::only_file)};
    return run_files(
        runtime,
        {own, chain, entries, journals.empty() ? nullptr : &opened, shown_files_done(), listener},
        call);
}

} // namespace clfilter
