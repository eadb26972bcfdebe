#include "runtime/updater.hpp"

#include "base/controls.hpp"
#include "base/hash.hpp"
#include "base/os/file_status.hpp"
#include "base/os/paths.hpp"
#include "base/text.hpp"
#include "batch/output_names.hpp"
#include "runtime/pool.hpp"

#include <chrono>

namespace clfilter {
namespace {

/// FAT counts in steps of two seconds.
constexpr std::int64_t coarsest_date_s = 2;
constexpr std::uint64_t most_pages = 100'000'000;

std::string folder_of_state(const Job& job) {
    const std::string& path = job.destination.path;
    if (job.destination.is_folder(job.selection))
        return as_prefix(path);
    return path.substr(0, name_start(path));
}

/// It outlasts a copy of the folder that keeps the dates.
std::uint64_t output_stamp(const std::string& path) {
    const auto status = status_of(path);
    return status ? hash64(fmt::format("{} {}.{}", status->size, status->modified.first,
                                       status->modified.second))
                  : 0;
}

} // namespace

std::optional<std::string> content_digest(const std::string& path) {
    const auto status = path == standard_stream ? FileStatus() : status_of(path);
    if (!status)
        return "absent";
    if (!status->is_regular || !may(Right::read, path))
        return std::nullopt;
    return digest_of_file(open_for_reading(path).get());
}

Updater::Updater(const Job& job, std::vector<Saving> savings, const Call& call)
    : job_(job), savings_(std::move(savings)), call_(call), state_(folder_of_state(job)) {}

bool Updater::is_own_result(const std::string& output) const {
    const OutputRecord* record = state_.find(output);
    return record && record->output == output_stamp(output);
}

std::uint64_t Updater::stamp_of(Unit& unit) const {
    const std::int64_t now = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
    std::string text;
    for (const Entry* input : unit.inputs) {
        const auto status =
            input->path == standard_stream || input->held ? std::nullopt : status_of(input->path);
        if (!status || !status->is_regular)
            return 0;
        text += fmt::format("{} {} {}.{} {}.{}\n", status->id.second, status->size,
                            status->modified.first, status->modified.second, status->changed.first,
                            status->changed.second);
        unit.is_young |= status->changed.first + coarsest_date_s >= now;
    }
    return hash64(text);
}

bool Updater::take_content(Unit& unit) const {
    std::string digests;
    for (const Entry* input : unit.inputs) {
        const auto digest = content_digest(input->path);
        if (!digest)
            return false;
        digests += *digest;
    }
    unit.record.content = hash64(digests);
    return unit.has_content = true;
}

std::vector<std::string> Updater::outputs_of(const Unit& unit) const {
    const Entry& entry = *unit.inputs[0];
    if (entry.unnumbered.empty())
        return names_for(entry.output, savings_);
    std::vector<std::string> names;
    for (int page = 0; page < static_cast<int>(std::min(unit.record.pages, most_pages)); ++page)
        std::ranges::move(
            names_for(page_name(entry.unnumbered, job_.destination.first_page + page), savings_),
            std::back_inserter(names));
    return names;
}

void Updater::examine(Unit& unit, const std::string& recipe) {
    // The random filters draw by an input's name, and its world file is carried along.
    std::string text = recipe;
    for (const Entry* input : unit.inputs) {
        text += fmt::format("\n{}", input->relative());
        if (const auto beside = input->held ? nullptr : companions_.of(input->path);
            beside && beside->world)
            text += '\0' + content_digest(beside->world->path).value_or("");
    }
    OutputRecord& record = unit.record;
    record = {.recipe = hash64(text), .stamp = stamp_of(unit)};
    if (record.stamp == 0)
        return;
    const OutputRecord* old = state_.find(unit.inputs[0]->output);
    const auto is_as_recorded = [&](const std::string& output) {
        const OutputRecord* own = state_.find(output);
        return own && own->recipe == record.recipe && own->content == old->content &&
               is_own_result(output);
    };
    record.pages = old ? old->pages : 0;
    const bool may_be =
        old && record.pages > 0 && std::ranges::all_of(outputs_of(unit), is_as_recorded);
    // Otherwise it is read after the work, when it is in the cache.
    if (unit.is_young || (may_be && old->stamp != record.stamp))
        take_content(unit);
    unit.is_up_to_date =
        may_be && (unit.has_content ? old->content == record.content : old->stamp == record.stamp);
}

void Updater::skip_up_to_date(std::vector<Entry>& entries,
                              const std::optional<std::string>& recipe) {
    if (!recipe)
        return;
    for (Entry& entry : entries)
        if (entry.is_wanted())
            (units_.empty() || !job_.destination.joins ? units_.emplace_back() : units_[0])
                .inputs.push_back(&entry);
    run_for_each(units_.size(), most_jobs(job_.jobs, entries), call_,
                 [&] { return [&](std::size_t index) { examine(units_[index], *recipe); }; });
    for (Unit& unit : units_) {
        for (Entry* input : unit.inputs) {
            if (unit.is_up_to_date)
                input->skip = Skip::up_to_date;
            else if (unit.record.stamp != 0)
                at_work_[input] = &unit;
        }
        // With its new stamp, the next run need not read it.
        if (unit.is_up_to_date && unit.has_content && !unit.is_young && !job_.dry_run)
            store(unit);
    }
}

void Updater::finished(const Entry& entry, const FileOutcome& outcome) {
    const auto found = at_work_.find(&entry);
    if (found == at_work_.end() || !outcome.error.empty() || job_.dry_run)
        return;
    Unit& unit = *found->second;
    if (++unit.done < unit.inputs.size())
        return;
    unit.record.pages = (outcome.saved.size() + 1) / (savings_.size() + 1);
    // An input that has changed meanwhile leaves its output without a record.
    if ((unit.has_content || take_content(unit)) && stamp_of(unit) == unit.record.stamp)
        store(unit);
}

void Updater::store(const Unit& unit) {
    std::vector<std::pair<std::string, OutputRecord>> outputs;
    for (const std::string& name : outputs_of(unit)) {
        OutputRecord& record = outputs.emplace_back(name, unit.record).second;
        record.output = output_stamp(name);
        record.stamp = unit.is_young ? 0 : record.stamp;
    }
    try {
        state_.store(outputs);
    } catch (const Error& error) {
        call_.reporter.warning(
            fmt::format("{}; so {} will do this work again", error.what(), Control::update));
    }
}

} // namespace clfilter
