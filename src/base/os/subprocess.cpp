#include "base/os/subprocess.hpp"

#include "base/os/descriptor.hpp"
#include "base/sizes.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>

namespace clfilter {
namespace {

constexpr std::size_t kept_output = 4 * kibibyte;

/// 0, or the number of the error.
int spawn(pid_t& child, std::vector<std::string>& arguments, const std::string& folder,
          int output) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments)
        pointers.push_back(argument.data());
    pointers.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    if (!folder.empty())
        posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    // It must not inherit our blocked signals, or Ctrl-C would not stop it.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    const int failure =
        ::posix_spawnp(&child, pointers[0], &actions, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

} // namespace

std::optional<ProgramResult> run_program(std::vector<std::string> arguments,
                                         const std::string& folder) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        return std::nullopt;
    const Descriptor reading(ends[0]);
    pid_t child = 0;
    if (const int failure = spawn(child, arguments, folder, Descriptor(ends[1]).get());
        failure != 0) {
        errno = failure;
        return std::nullopt;
    }
    ProgramResult result;
    std::array<char, kept_output> block{};
    for (std::ptrdiff_t count = 0;
         (count = read_fully(reading.get(), block.data(), block.size())) > 0;) {
        result.output.append(block.data(), count);
        result.output.erase(0, result.output.size() - std::min(result.output.size(), kept_output));
    }
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    result.succeeded = status == 0;
    result.ending = WIFSIGNALED(status) ? ::strsignal(WTERMSIG(status))
                                        : fmt::format("exit status {}", WEXITSTATUS(status));
    return result;
}

} // namespace clfilter
