#include "batch/journal.hpp"

#include "base/hash.hpp"
#include "base/os/file_status.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/shared_file.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <chrono>
#include <random>

namespace clfilter {
namespace {

using Mark = JournalRecords::Mark;

/// One of version 1 may also list files that do not lie below it.
constexpr std::string_view first_version = "# clfilter journal 1:";
constexpr std::string_view heading =
    "# clfilter journal 2: a run in place has not finished. Repeat its command to finish it.\n"
    "# If this file is removed, that command filters every file again.\n";
/// Some 5 million files.
constexpr std::uint64_t largest_journal = 1024 * mebibyte;

/// The bytes that are locked. Those of files and of runs follow.
enum Place : std::uint64_t { present, appending, first_key };

std::uint64_t place_of(const std::string& key) {
    return first_key + hash64(key) / 4;
}

} // namespace

fs::path real_path(const std::string& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

Journal::Journal(std::string path, Access access) : path_(std::move(path)), access_(access) {
    if (!open()) {
        open_error_ = errno;
        return;
    }
    catch_up();
    on_interrupt_.emplace([this] { leave(); });
}

Journal::~Journal() {
    on_interrupt_.reset();
    leave();
}

bool Journal::open() {
    do {
        file_ = {}; // While it is open, Windows may keep a removed file's name taken.
        file_ = open_shared(path_, access_ == Access::write);
        if (!file_)
            return false;
        await_lock(file_, present, Lock::shared);
    } while (!has_name(file_.get(), path_)); // The last run to leave has just removed it.
    return true;
}

void Journal::leave() noexcept {
    if (!file_ || access_ == Access::look)
        return;
    const std::lock_guard guard(mutex_);
    // Of two that leave at once, at least one finds the other gone.
    await_lock(file_, present, Lock::none);
    if (!try_lock(file_, present, Lock::exclusive))
        return;
    try {
        catch_up();
        if (!records_.has_replaced_any() && has_name(file_.get(), path_))
            remove_or_empty(file_, path_);
    } catch (const std::exception&) {
        return; // What cannot be read may be needed.
    }
}

std::string Journal::key_of(const fs::path& real) const {
    return digest(real.lexically_relative(fs::path(path_).parent_path()).native());
}

void Journal::expect_open() const {
    if (!file_)
        fail(system_cause(open_error_));
}

void Journal::share_with_owner_of(const std::string& path) {
    // It holds only hashes, and whoever cannot read it would filter its files again.
    if (file_ && access_ == Access::write)
        share_with_owner(file_, path);
}

bool Journal::mentions(const fs::path& real) {
    const std::lock_guard guard(mutex_);
    return !records_.files.empty() && records_.files.contains(key_of(real));
}

std::uint64_t Journal::file_size() const {
    const auto status = status_of(file_.get());
    if (!status)
        fail(system_cause());
    return status->size;
}

void Journal::catch_up() {
    const std::uint64_t size = file_size();
    if (size > largest_journal)
        fail(fmt::format("it is larger than the limit of {} MiB", largest_journal / mebibyte));
    std::string text(size - std::min(size, read_bytes_), '\0');
    const std::ptrdiff_t count = read_fully_at(file_.get(), read_bytes_, text.data(), text.size());
    if (count < 0)
        fail(system_cause());
    may_list_others_ |= read_bytes_ == 0 && text.starts_with(first_version);
    read_bytes_ += records_.take(std::string_view(text).substr(0, count));
}

void Journal::append(const std::string& lines) {
    await_lock(file_, appending, Lock::exclusive);
    const std::uint64_t end = file_size();
    char last = '\n';
    if (end > 0)
        read_fully_at(file_.get(), end - 1, &last, 1);
    // A full disk may have cut the last line short.
    const std::string text = std::string(end == 0 ? heading : last == '\n' ? "" : "\n") + lines;
    const bool written = write_fully_at(file_.get(), end, text.data(), text.size());
    const int number = errno;
    await_lock(file_, appending, Lock::none);
    if (!written)
        fail(system_cause(number));
}

void Journal::fail(const std::string& cause) const {
    throw Error(Fault::file, "cannot keep the journal {}: {}", printable(path_), cause);
}

void Journal::begin(const std::vector<std::string>& paths) {
    if (!file_ || access_ == Access::look)
        return;
    std::set<std::string> wanted;
    for (const std::string& path : paths)
        wanted.insert(key_of(real_path(path)));
    const std::string own =
        digest(fmt::format("{} {}", std::random_device()(),
                           std::chrono::system_clock::now().time_since_epoch().count()));
    const std::lock_guard guard(mutex_);
    await_lock(file_, place_of(own), Lock::exclusive);
    catch_up();
    // A run that is still at work holds its lock, and answers for its own files.
    std::set<std::string> resumed = records_.resumed_by(wanted);
    std::erase_if(
        resumed, [&](const auto& run) { return !try_lock(file_, place_of(run), Lock::exclusive); });
    std::string lines;
    for (const std::string& key : wanted) {
        const std::size_t before = releases_.size();
        if (const auto record = records_.files.find(key); record != records_.files.end())
            for (const std::string& run : record->second.runs)
                if (resumed.contains(run))
                    releases_ += JournalRecords::line(Mark::released, key, run);
        if (releases_.size() == before) {
            lines += JournalRecords::line(Mark::asked, key, own);
            releases_ += JournalRecords::line(Mark::released, key, own);
        }
    }
    append(lines);
}

Journal::Claim::Claim(Journal& journal, const std::string& path,
                      const std::function<void()>& before_waiting)
    : journal_(journal), place_(place_of(journal.key_of(real_path(path)))) {
    if (try_lock(journal.file_, place_, Lock::exclusive))
        return;
    before_waiting();
    await_lock(journal.file_, place_, Lock::exclusive);
}

Journal::Claim::~Claim() {
    await_lock(journal_.file_, place_, Lock::none);
}

bool Journal::is_done(const std::string& path) {
    if (!file_)
        return false;
    const std::string key = key_of(real_path(path));
    std::unique_lock guard(mutex_);
    catch_up();
    const auto record = records_.files.find(key);
    if (record == records_.files.end() || record->second.content.empty())
        return false;
    const std::string content = record->second.content;
    guard.unlock();
    const Descriptor file = open_for_reading(path);
    const auto found = file ? digest_of_file(file.get()) : std::nullopt;
    if (!found)
        throw Error(Fault::file, About{printable(path)}, "cannot read: {}", system_cause());
    return *found == content;
}

void Journal::record(const std::string& path, const std::string& content) {
    expect_open();
    const std::string line = JournalRecords::line(Mark::replaced, key_of(real_path(path)), content);
    {
        const std::lock_guard guard(mutex_);
        append(line);
    }
    if (!sync_content(file_))
        fail(system_cause());
}

void Journal::close() {
    const std::lock_guard guard(mutex_);
    if (!releases_.empty())
        append(releases_);
}

} // namespace clfilter
