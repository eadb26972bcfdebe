#include "batch/journal.hpp"

#include "base/hash.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <tuple>

namespace clfilter {
namespace {

namespace fs = std::filesystem;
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

/// A file system without locks grants all of them.
bool lock(const Descriptor& file, std::uint64_t place, short type, bool waits = true) {
    struct flock range {
        .l_type = type, .l_whence = SEEK_SET, .l_start = static_cast<off_t>(place), .l_len = 1
    };
    while (::fcntl(file.get(), waits ? F_OFD_SETLKW : F_OFD_SETLK, &range) != 0)
        if (errno != EINTR)
            return errno != EAGAIN && errno != EACCES;
    return true;
}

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
    const int flags =
        (access_ == Access::write ? O_RDWR : O_RDONLY) | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    do {
        // In a shared temporary folder, not even root may open another user's file with O_CREAT.
        file_ = Descriptor(::open(path_.c_str(), flags));
        if (!file_ && errno == ENOENT && access_ == Access::write)
            file_ = Descriptor(::open(path_.c_str(), flags | O_CREAT, 0666));
        if (!file_)
            return false;
        lock(file_, present, F_RDLCK);
    } while (!has_name(file_.get(), path_)); // The last run to leave has just removed it.
    return true;
}

void Journal::leave() noexcept {
    if (!file_ || access_ == Access::look)
        return;
    const std::lock_guard guard(mutex_);
    // Of two that leave at once, at least one finds the other gone.
    lock(file_, present, F_UNLCK);
    if (!lock(file_, present, F_WRLCK, false))
        return;
    try {
        catch_up();
        // The folder may be one that only the run that made the journal could write.
        if (!records_.has_replaced_any() && has_name(file_.get(), path_) &&
            ::unlink(path_.c_str()) != 0)
            std::ignore = ::ftruncate(file_.get(), 0);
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
    struct stat own {};
    struct stat other {};
    if (!file_ || access_ == Access::look || ::fstat(file_.get(), &own) != 0)
        return;
    // It holds only hashes, and whoever cannot read it would filter its files again.
    ::fchmod(file_.get(), (own.st_mode & 0777) | 0444);
    if (::geteuid() == 0 && own.st_nlink == 1 && own.st_size == 0 &&
        ::stat(path.c_str(), &other) == 0)
        std::ignore = ::fchown(file_.get(), other.st_uid, other.st_gid);
}

bool Journal::mentions(const fs::path& real) {
    const std::lock_guard guard(mutex_);
    return !records_.files.empty() && records_.files.contains(key_of(real));
}

void Journal::catch_up() {
    struct stat status {};
    if (::fstat(file_.get(), &status) != 0)
        fail(system_cause());
    const auto size = static_cast<std::uint64_t>(status.st_size);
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
    lock(file_, appending, F_WRLCK);
    const off_t end = ::lseek(file_.get(), 0, SEEK_END);
    char last = '\n';
    if (end > 0)
        read_fully_at(file_.get(), end - 1, &last, 1);
    // A full disk may have cut the last line short.
    const std::string text = std::string(end == 0 ? heading : last == '\n' ? "" : "\n") + lines;
    const bool written = write_fully(file_.get(), text.data(), text.size());
    const int number = errno;
    lock(file_, appending, F_UNLCK);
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
    lock(file_, place_of(own), F_WRLCK);
    catch_up();
    // A run that is still at work holds its lock, and answers for its own files.
    std::set<std::string> resumed = records_.resumed_by(wanted);
    std::erase_if(resumed,
                  [&](const auto& run) { return !lock(file_, place_of(run), F_WRLCK, false); });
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
    if (lock(journal.file_, place_, F_WRLCK, false))
        return;
    before_waiting();
    lock(journal.file_, place_, F_WRLCK);
}

Journal::Claim::~Claim() {
    lock(journal_.file_, place_, F_UNLCK);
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
    if (::fdatasync(file_.get()) != 0 && errno != EINVAL)
        fail(system_cause());
}

void Journal::close() {
    const std::lock_guard guard(mutex_);
    if (!releases_.empty())
        append(releases_);
}

} // namespace clfilter
