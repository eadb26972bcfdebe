#include "batch/replacement.hpp"

#include "base/controls.hpp"
#include "base/text.hpp"

#include <tuple>

namespace clfilter {
namespace {

auto version_of(const struct stat& status) {
    return std::tuple{status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

} // namespace

Replacement::Replacement(Journal& journal, std::string path,
                         const std::function<void()>& before_waiting)
    : journal_(journal), path_(std::move(path)), claim_(journal, path_, before_waiting) {
    if (::stat(path_.c_str(), &status_) == 0 && !S_ISREG(status_.st_mode))
        throw Error(Fault::file, About{printable(path_)},
                    "it is not a regular file, so it cannot be replaced")
            .with_hint("use {}", Control::output);
}

void Replacement::report_losses(const AtomicFile& result, Reporter& reporter) {
    for (const std::string& name : result.not_kept().attributes)
        reporter.loss({.what = "the extended attribute " + quote(name)});
}

void Replacement::warn_of_changes(const AtomicFile& result, Reporter& reporter) const {
    const NotKept& not_kept = result.not_kept();
    if (not_kept.owner || not_kept.group)
        reporter.warning(fmt::format("{}: its {} could not be kept, and is now yours",
                                     printable(path_),
                                     !not_kept.group  ? "owner"
                                     : not_kept.owner ? "ownership"
                                                      : "group"));
    if (status_.st_nlink > 1)
        reporter.warning(fmt::format(
            "{}: it was a hard link, and its {} the old picture", printable(path_),
            status_.st_nlink == 2 ? std::string("other name keeps")
                                  : fmt::format("{} other names keep", status_.st_nlink - 1)));
}

void Replacement::prepare(const AtomicFile& result) const {
    journal_.record(path_, result.digest());
    if (struct stat now{};
        ::stat(path_.c_str(), &now) != 0 || version_of(now) != version_of(status_))
        throw Error(
            Fault::file, About{printable(path_)},
            "another program changed it while it was being filtered, so it is not replaced");
}

} // namespace clfilter
