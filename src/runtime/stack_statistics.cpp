#include "runtime/stack_statistics.hpp"

#include "base/text.hpp"

#include <utility>

namespace clfilter {
namespace {

/// All that decides which measurements a plan makes.
std::string samples_in_words(const ImageReader& reader) {
    const Metadata& metadata = reader.metadata();
    return reader.extent().format.name() +
           (metadata.bands > 0 ? " with " + counted(metadata.bands, "band") : "") +
           (metadata.missing ? " with a missing value" : "");
}

} // namespace

StackStatistics::StackStatistics(const ImageReader& first)
    : name_(first.file().name()), limits_(first.options().limits), form_(samples_in_words(first)) {}

std::optional<StackStatistics::Group> StackStatistics::group_of(const ImageReader& reader,
                                                                Over over) const {
    const Stack& stack = reader.stack();
    int first = reader.page();
    bool has_others = false;
    for (std::size_t part = 0; part < stack.parts.size(); ++part) {
        const char letter = stack.parts[part].letter;
        if (over == Over::page || letter == 'c' ||
            (over == Over::automatic && !stack.pools_along(stack.parts[part])))
            continue;
        has_others |= stack.parts[part].size() > 1;
        first -= stack.page_along(part, 0, stack.place_of(reader.page(), part));
    }
    return has_others ? std::optional(Group{first, reader.band().value_or(-1)}) : std::nullopt;
}

const std::any* StackStatistics::find(std::size_t number, Group group) const {
    if (const auto found = made_.find(group); found != made_.end() && number < found->second.size())
        return &found->second[number];
    if (has_ended_)
        throw Error(Fault::file, About{name_}, "its pages differ too much for common statistics")
            .with_hint("give the filter over=page");
    return nullptr;
}

bool StackStatistics::end_pass() {
    has_ended_ = under_way_.empty();
    for (auto& [group, total] : std::exchange(under_way_, {}))
        made_[group].push_back(std::move(total));
    return !has_ended_;
}

void StackStatistics::expect_alike(const ImageReader& reader) const {
    if (const std::string form = samples_in_words(reader); form != form_)
        throw Error(Fault::file, About{name_},
                    "statistics over a stack need pages that are alike, but the first is {} and "
                    "page {} is {}",
                    form_, reader.page() + 1, form)
            .with_hint("give the filter over=page");
}

void StackStatistics::add(const Part& part) {
    if (!under_way_.contains(part.group))
        limits_.check_memory(name_, 2 * (bytes_ += part.measurement.total_bytes));
    part.measurement.add(under_way_[part.group], *part.bytes);
}

} // namespace clfilter
