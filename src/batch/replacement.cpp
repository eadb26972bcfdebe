#include "batch/replacement.hpp"

#include "base/controls.hpp"
#include "base/text.hpp"

#include <tuple>

namespace clfilter {
namespace {

auto version_of(const FileStatus& status) {
    return std::tuple{status.id.second, status.size, status.modified};
}

} // namespace

Replacement::Replacement(Journal& journal, std::string path,
                         const std::function<void()>& before_waiting)
    : journal_(journal), path_(std::move(path)), claim_(journal, path_, before_waiting),
      status_(status_of(path_).value_or(FileStatus{.is_regular = true})) {
    if (!status_.is_regular)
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
    if (status_.links > 1)
        reporter.warning(fmt::format(
            "{}: it was a hard link, and its {} the old picture", printable(path_),
            status_.links == 2 ? std::string("other name keeps")
                               : fmt::format("{} other names keep", status_.links - 1)));
}

void Replacement::prepare(const AtomicFile& result) const {
    journal_.record(path_, result.digest());
    if (const auto now = status_of(path_); !now || version_of(*now) != version_of(status_))
        throw Error(
            Fault::file, About{printable(path_)},
            "another program changed it while it was being filtered, so it is not replaced");
}

} // namespace clfilter
