#include "runtime/file_report.hpp"

#include "base/controls.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// A file may have any number of unknown parts, and a message only so many.
constexpr std::size_t most_named_losses = 12;

template <typename T>
void add_once(std::vector<T>& items, const T& item) {
    if (std::ranges::find(items, item) == items.end())
        items.push_back(item);
}

/// A sharp edge overshoots in a few samples of any large picture.
bool is_worth_telling(const Clipping& clipping) {
    constexpr std::uint64_t handful = 100;
    constexpr std::uint64_t rare = 1000;
    return clipping.not_numbers > 0 ||
           clipping.clipped > std::min(handful, clipping.samples / rare);
}

std::string misfits(const Clipping& clipping) {
    std::vector<std::string> parts;
    if (clipping.clipped > 0)
        parts.push_back(counted(clipping.clipped, "sample") + " clipped");
    if (clipping.not_numbers > 0)
        parts.push_back(counted(clipping.not_numbers, "NaN") + " written as 0");
    return join(parts, ", and ");
}

} // namespace

void FileReport::warning(const std::string& text) {
    // Each page may give the same warning with numbers of its own. Those in a file's name count.
    const auto words_of = [](const std::string& whole) {
        const std::size_t start = whole.rfind(": ") + 1;
        std::string words = whole.substr(start);
        std::erase_if(words, [](char c) { return c >= '0' && c <= '9'; });
        return whole.substr(0, start) + words;
    };
    {
        const std::lock_guard lock(mutex_);
        if (std::ranges::count(warnings_, words_of(text), words_of) > 0)
            return;
        warnings_.push_back(text);
    }
    run_.warning(text);
}

void FileReport::loss(const Loss& loss) {
    const std::lock_guard lock(mutex_);
    if (losses_.size() <= most_named_losses &&
        !(strips_metadata_ && loss.kind == Loss::Kind::metadata))
        add_once(losses_, loss);
}

void FileReport::withdraw(const std::vector<Loss>& losses) {
    const std::lock_guard lock(mutex_);
    std::erase_if(losses_, [&](const Loss& loss) {
        return loss.kind != Loss::Kind::damage && std::ranges::count(losses, loss) > 0;
    });
}

void FileReport::forget_losses() {
    const std::lock_guard lock(mutex_);
    losses_.clear();
}

void FileReport::count(const Clipping& clipping) {
    const std::lock_guard lock(mutex_);
    clipping_.add(clipping);
}

void FileReport::doubt_level(double stored, const std::string& level, int highest) {
    const std::lock_guard lock(mutex_);
    levels_.emplace(level, stored);
    highest_ = std::max(highest_, highest);
}

void FileReport::warn_of_levels(const std::string& name) {
    constexpr int highest_of_14_bits = 16383;
    std::unique_lock lock(mutex_);
    const std::map<std::string, double> levels = levels_;
    const int highest = highest_;
    lock.unlock();
    for (const auto& [level, stored] : levels)
        if (highest > 0 && highest <= highest_of_14_bits && highest < stored)
            warning(fmt::format("{}: a level lies beyond its data, which reach only {}: {}", name,
                                highest, level));
}

std::string FileReport::lacking(bool all) const {
    std::vector<std::string> parts;
    for (const Loss& loss : losses_)
        if (loss.kind != Loss::Kind::damage && (all || loss.kind != Loss::Kind::rounding))
            parts.push_back(parts.size() < most_named_losses ? loss.what : "and more");
    return join(parts, "; ");
}

void FileReport::refuse_any_loss(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    if (losses_.empty())
        return;
    const auto damage = std::ranges::find(losses_, Loss::Kind::damage, &Loss::kind);
    throw Error(Fault::file, About{name}, "{}",
                damage == losses_.end()
                    ? "replacing it would lose " + lacking(true)
                    : "it is not replaced, since it is probably damaged: " + damage->what)
        .with_hint("use {}, or {} to replace it anyway", Control::output, Control::allow_loss);
}

void FileReport::warn_of_losses(const std::string& name) {
    std::unique_lock lock(mutex_);
    const std::string parts = lacking(false);
    const Clipping clipping = clipping_;
    lock.unlock();
    warn_of_levels(name);
    if (!parts.empty())
        warning(fmt::format("{}: the output lacks {}", name, parts));
    if (is_worth_telling(clipping))
        warning(fmt::format("{}: some floats did not fit the output's numbers: {}; {} normalize "
                            "fits the range, and a "
                            "TIFF or .npy of floats keeps it",
                            name, misfits(clipping), Control::filter));
}

} // namespace clfilter
