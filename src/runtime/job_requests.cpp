#include "runtime/job_requests.hpp"

#include "base/sizes.hpp"
#include "codec/formats.hpp"
#include "codec/npy/header.hpp"

namespace clfilter {
namespace {

using EventKind = FilterFiles::Event::Kind;

/// In the worker. Each array goes with its entry's outcome.
class RelayedListener : public BatchListener, public ArrayResults {
public:
    RelayedListener(const std::vector<Entry>& entries,
                    std::function<void(const FilterFiles::Event&)> tell)
        : entries_(entries), tell_(std::move(tell)), arrays_(entries.size()) {}

    void begin(std::size_t wanted) override { tell_({EventKind::begin, wanted}); }
    void end() override { tell_({EventKind::end}); }
    void progress() override { tell_({EventKind::progress}); }
    void finished(const Entry& entry, const FileOutcome& outcome) override {
        tell_of(EventKind::finished, entry, outcome);
    }
    void tell_of(EventKind kind, const Entry& entry, const FileOutcome& outcome) {
        const std::size_t index = &entry - entries_.data();
        auto& [form, numbers] = arrays_[index];
        tell_({kind, index, outcome, form, std::move(numbers)});
    }
    ArrayRoom room_for(const Entry& entry, const ArrayForm& form) override {
        auto& array = arrays_[&entry - entries_.data()] = {form, Bytes(form.bytes())};
        return {ArrayView::packed(form, array.second.data())};
    }

private:
    const std::vector<Entry>& entries_;
    std::function<void(const FilterFiles::Event&)> tell_;
    std::vector<std::pair<ArrayForm, Bytes>> arrays_;
};

std::string as_file(const HeldFile& held) {
    if (!held.array)
        return std::string(held.bytes);
    const ArrayForm& form = held.array->form;
    std::string file = NpyHeader::of(form).bytes();
    const std::size_t start = file.size();
    file.resize(start + form.bytes());
    held.array->copy_to(ArrayView::packed(form, reinterpret_cast<std::uint8_t*>(&file[start])));
    return file;
}

/// Some entries, from `first` on, without what cannot cross to another process. Those in memory are
/// copied, so only so many go at once.
FilterFiles request_for(const FileWork& work, std::size_t first) {
    constexpr std::size_t most_held = 64 * mebibyte;
    const FileFormat* format = work.job.settings.format;
    FilterFiles request{.job = work.job,
                        .format = format ? format->extensions.front() : "",
                        .chain = work.chain,
                        .journals =
                            work.journals ? work.journals->parts() : std::vector<Journals::Part>()};
    request.job.settings.format = nullptr;
    request.job.source.on_path = nullptr;
    // It only tells a lone file from several.
    std::vector<Entry>& given = request.job.selection.given;
    given = std::vector<Entry>(std::min<std::size_t>(given.size(), 2));
    std::size_t bytes = 0;
    for (std::size_t i = 0; first + i < work.entries.size() && bytes < most_held; ++i)
        if (const auto held =
                std::exchange(request.entries.emplace_back(work.entries[first + i]).held, nullptr))
            bytes += (request.held[i] = as_file(*held)).size();
    return request;
}

void store_array(FilterFiles::Event& event, const Entry& entry, ArrayResults& arrays) {
    arrays.await_room(entry, [] {});
    if (event.outcome.error.empty())
        ArrayView::packed(event.form, event.numbers.data())
            .copy_to(arrays.room_for(entry, event.form).view);
}

} // namespace

bool run_files_in_worker(Runtime& runtime, const FileWork& work, const Call& call) {
    Supervision supervision = work.chain.supervision(work.job.timeout);
    supervision.files_done = &work.files_done;
    BatchListener& batch = work.listener.batch;
    bool is_under_way = false;
    std::size_t first = 0;
    const auto hear = [&](FilterFiles::Event event) {
        is_under_way = event.kind != EventKind::end && event.kind != EventKind::only_file;
        if (work.listener.arrays &&
            (event.kind == EventKind::finished || event.kind == EventKind::only_file))
            store_array(event, work.entries.at(first + event.number), *work.listener.arrays);
        switch (event.kind) {
        case EventKind::begin:
            return batch.begin(event.number);
        case EventKind::progress:
            return batch.progress();
        case EventKind::finished:
            return batch.finished(work.entries.at(first + event.number), event.outcome);
        case EventKind::only_file:
            return work.listener.only_file(work.entries.at(first + event.number), event.outcome);
        case EventKind::end:
            return batch.end();
        }
    };
    try {
        for (bool succeeded = true;;) {
            const FilterFiles request = request_for(work, first);
            succeeded &= runtime.ask(request, supervision, call, hear);
            first += request.entries.size();
            if (first == work.entries.size())
                return succeeded;
        }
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
    std::vector<Entry> inputs = entries;
    for (const auto& [index, bytes] : held)
        inputs.at(index).held = std::make_shared<const HeldFile>(HeldFile{bytes});
    Journals opened(journals);
    RelayedListener relay(inputs, tell);
    // The caller may wait for room for one array until all before it have come.
    InOrder in_order(inputs, relay);
    const bool has_arrays = job.destination.has_arrays();
    const JobListener listener{
        .batch = has_arrays ? static_cast<BatchListener&>(in_order) : relay,
        .only_file = std::bind_front(&RelayedListener::tell_of, &relay, EventKind::only_file),
        .arrays = has_arrays ? &relay : nullptr};
    return run_files(
        runtime,
        {own, chain, inputs, journals.empty() ? nullptr : &opened, shown_files_done(), listener},
        call);
}

} // namespace clfilter
