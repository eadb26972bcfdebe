#include "base/os/subprocess.hpp"

#include "base/numbers.hpp"
#include "base/os/descriptor.hpp"
#include "base/os/posix/crash_signals.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>

namespace clfilter {
namespace {

/// They end in a null.
std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
    std::vector<std::string> entries;
    for (char* const* entry = environ; *entry; ++entry)
        if (!changes.contains(std::string(*entry, std::strcspn(*entry, "="))))
            entries.emplace_back(*entry);
    for (const auto& [name, value] : changes)
        entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

std::optional<Ending> ending_of(int child, int options) {
    int status = 0;
    pid_t ended = 0;
    while ((ended = ::waitpid(child, &status, options)) < 0)
        if (errno != EINTR)
            return Ending{.words = "its status is lost", .code = 1};
    if (ended == 0)
        return std::nullopt;
    if (WIFSIGNALED(status))
        return Ending{false, WTERMSIG(status), ::strsignal(WTERMSIG(status))};
    return Ending{status == 0, 0, fmt::format("exit status {}", WEXITSTATUS(status)),
                  WEXITSTATUS(status)};
}

} // namespace

int spawn(const std::string& program, std::vector<std::string> arguments,
          const SpawnOptions& options) {
    std::vector<std::string> environment = environment_with(options.environment);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (options.output >= 0) {
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, options.output, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, options.output, STDERR_FILENO);
    }
    for (const int fd : options.passed) // Onto itself, which keeps it from closing.
        posix_spawn_file_actions_adddup2(&actions, fd, fd);
    if (!options.folder.empty())
        posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());

    // It must not inherit our blocked signals, or Ctrl-C would not stop it, and we may stop it too.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGTERM);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                                (options.is_apart ? POSIX_SPAWN_SETPGROUP : 0)));

    pid_t child = 0;
    const int failure =
        ::posix_spawnp(&child, program.c_str(), &actions, &attributes,
                       pointers_to(arguments).data(), pointers_to(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return failure == 0 ? child : -1;
}

bool Ending::is_crash() const {
    return std::ranges::count(crash_signals, signal) > 0;
}

bool Ending::is_abort() const {
    return signal == SIGABRT;
}

bool Ending::is_bad_access() const {
    return signal == SIGSEGV || signal == SIGBUS;
}

bool Ending::is_kill() const {
    return signal == SIGKILL;
}

Ending await_ending(int child) {
    return ending_of(child, 0).value_or(Ending());
}

std::optional<Ending> ending_so_far(int child) {
    return ending_of(child, WNOHANG);
}

void kill_process(int process) {
    if (process > 0) // Other numbers stand for whole groups.
        ::kill(process, SIGKILL);
}

std::vector<std::string> own_arguments(int argc, char** argv) {
    return {argv + 1, argv + argc};
}

std::string own_program() {
    constexpr const char* link = "/proc/self/exe";
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the system gives a number.
    return ::access(link, X_OK) == 0 ? link : reinterpret_cast<const char*>(::getauxval(AT_EXECFN));
}

void leave_current_folder() {}

int own_process_id() {
    return ::getpid();
}

bool is_forked() {
    // The flags are the seventh field behind the name, and this one is Linux's PF_FORKNOEXEC.
    constexpr std::int64_t forked = 0x40;
    std::string line;
    std::getline(std::ifstream("/proc/self/stat"), line, '\0');
    const auto fields = split(std::string_view(line).substr(line.rfind(')') + 1), ' ');
    return fields.size() > 7 && (parse_integer(fields[7]).value_or(0) & forked) != 0;
}

std::optional<ProgramResult> run_program(const std::vector<std::string>& arguments,
                                         const std::string& folder) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        return std::nullopt;
    const Descriptor reading(ends[0]);
    const int child = spawn(arguments[0], arguments, {folder, Descriptor(ends[1]).get()});
    if (child < 0)
        return std::nullopt;

    std::string output = end_of_output(reading);
    return ProgramResult{await_ending(child), std::move(output)};
}

} // namespace clfilter
