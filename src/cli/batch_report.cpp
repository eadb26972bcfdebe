#include "cli/batch_report.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

std::string clock_time(double seconds) {
    const long whole = std::lround(seconds);
    if (whole < 3600)
        return fmt::format("{}:{:02}", whole / 60, whole % 60);
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string skipped_text(Skip skip, std::size_t count) {
    switch (skip) {
    case Skip::hidden:
        return fmt::format("{} hidden", count);
    case Skip::not_image:
        return fmt::format("{} without an image extension", count);
    case Skip::not_included:
        return fmt::format("{} outside --include", count);
    case Skip::not_a_file:
        return counted(count, "special file");
    case Skip::folder:
        return counted(count, "folder") + " that -r would enter";
    case Skip::seen_folder:
        return counted(count, "link") + " back into the tree";
    case Skip::replaced:
        return fmt::format("{} replaced by an unfinished run of this chain", count);
    case Skip::up_to_date:
        return fmt::format("{} up to date", count);
    default:
        return fmt::format("{} already there", count);
    }
}

/// "[######----] 12/40  8.1 files/s  0:03 left", in fewer than `width` columns.
std::string progress_line(std::size_t done, std::size_t total, double seconds, int width) {
    std::string text = fmt::format("{}/{}", done, total);
    if (done > 0 && seconds > 0) {
        const double rate = static_cast<double>(done) / seconds;
        text += fmt::format("  {:.1f} files/s  {} left", rate,
                            clock_time(static_cast<double>(total - done) / rate));
    }
    constexpr int room_for_text = 52;
    if (const std::size_t length = std::clamp(width - room_for_text, 0, 30); length > 0)
        text = fmt::format("[{:-<{}}] {}", std::string(length * done / total, '#'), length, text);
    return text.substr(0, width - 1);
}

} // namespace

void BatchReport::begin(std::size_t wanted) {
    watch_ = {};
    wanted_ = wanted;
    show_progress();
}

void BatchReport::progress() {
    constexpr double interval_ms = 100;
    if (++ended_ == 1 || watch_.ms() - shown_ms_ >= interval_ms)
        show_progress();
}

void BatchReport::show_progress() {
    shown_ms_ = watch_.ms();
    if (const int width = console_.status_width(); width > 0 && wanted_ > 1)
        console_.status(progress_line(ended_, wanted_, shown_ms_ / 1000, width));
}

void BatchReport::finished(const Entry& entry, const FileOutcome& outcome) {
    if (!outcome.error.empty()) {
        ++failed_;
        console_.error(outcome.error);
    } else if (outcome.skip != Skip::no) {
        ++skipped_[outcome.skip];
        console_.detail(printable(entry.path) + ": skipped");
    } else {
        ++done_;
    }
    print_(entry, outcome);
}

void BatchReport::end() {
    if (one_file_ && skipped_.empty() && ended_ == wanted_)
        return;
    std::size_t skipped = 0;
    std::vector<std::string> reasons;
    for (const auto& [skip, count] : skipped_) {
        skipped += count;
        reasons.push_back(skipped_text(skip, count));
    }
    console_.status("");
    console_.note(fmt::format(
        "{} {}, {} failed, {} skipped{}{} in {:.1f} s", counted(done_, "file"), verb_, failed_,
        skipped, reasons.empty() ? "" : " (" + join(reasons, ", ") + ")",
        ended_ < wanted_ ? fmt::format(", stopped with {} to do,", wanted_ - ended_) : "",
        watch_.ms() / 1000));
}

} // namespace clfilter
