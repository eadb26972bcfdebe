#include "base/os/worker_process.hpp"

#include "base/controls.hpp"
#include "base/os/descriptor.hpp"
#include "base/os/launch_watch.hpp"
#include "base/os/limits.hpp"
#include "base/os/signals.hpp"
#include "base/stopwatch.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <memory>
#include <thread>

namespace clfilter {
namespace {

constexpr int tick_ms = 20;

struct Shared {
    LaunchBoard board;
    std::array<char, 256> stage{};
};

Shared* shown = nullptr; ///< In a child.

[[noreturn]] void fail_to_start() {
    throw Error(Fault::kernel, "cannot start a process for the kernel: {}",
                errno == EAGAIN ? "raise " + limit_on_processes() : system_cause());
}

std::shared_ptr<Shared> map_shared() {
    void* memory =
        ::mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        fail_to_start();
    return {new (memory) Shared, [](Shared* shared) { ::munmap(shared, sizeof(Shared)); }};
}

struct Reply {
    std::string result;
    std::optional<Error::Parts> error;

    static auto fields(auto& self) { return std::tie(self.result, self.error); }
};

Reply reply_of(const std::function<std::string()>& work) {
    try {
        return {work()};
    } catch (const Error& error) {
        return {.error = error.parts()};
    } catch (const std::exception& error) {
        return {.error = Error::Parts{.message = cause_of(error)}};
    }
}

[[noreturn]] void be_child(int socket, Shared& shared, const std::function<std::string()>& work) {
    shown = &shared;
    show_launches_on(shared.board);
    const rlimit no_core{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core);
    // The thread that waits for interrupts did not come along.
    std::signal(SIGTERM, SIG_DFL);
    const std::string reply = to_wire(reply_of([&] {
        take_over_signals();
        std::thread([socket] {
            char never_sent = 0;
            read_fully(socket, &never_sent, 1);
            ::kill(::getpid(), SIGTERM);
        }).detach();
        return work();
    }));
    std::fflush(nullptr);
    ::_exit(write_fully(socket, reply.data(), reply.size()) ? 0 : 1);
}

/// Reads the child's reply to its end. False if a launch takes too long.
bool await_reply(int socket, const LaunchBoard& board, double timeout, std::string& reply) {
    unsigned launch = 0;
    double running_ms = 0;
    for (;;) {
        const Stopwatch watch;
        pollfd readable{socket, POLLIN, 0};
        if (::poll(&readable, 1, tick_ms) > 0) {
            std::array<char, 65536> block{};
            const ssize_t count = ::read(socket, block.data(), block.size());
            if (count <= 0)
                return true;
            reply.append(block.data(), count);
        }
        // A far longer tick means that both processes were suspended.
        const unsigned now = board.clock;
        running_ms =
            now == launch && now % 2 == 1 ? running_ms + std::min(watch.ms(), 25.0 * tick_ms) : 0;
        launch = now;
        if (running_ms > 1000 * timeout)
            return false;
    }
}

/// Lets the child have its last word before this process, and the files that they share, are gone.
void stop_child(pid_t child) {
    constexpr int most_ticks = 100;
    for (int tick = 0; tick < most_ticks; ++tick) {
        siginfo_t ended{};
        if (::waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0)
            return;
        ::kill(child, SIGTERM);
        std::this_thread::sleep_for(std::chrono::milliseconds(tick_ms));
    }
}

std::string crash_message(int status, const LaunchBoard& board, const std::string& subject) {
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    const std::string how =
        signal != 0 ? ::strsignal(signal) : fmt::format("exit status {}", WEXITSTATUS(status));
    const std::string kernel = board.kernel.data();
    if (board.fault[0] != '\0')
        return LaunchWatch::fault_message(kernel, board.fault.data());
    if (signal == SIGKILL)
        return fmt::format("{} was killed, perhaps for lack of memory",
                           kernel.empty() ? subject : kernel);
    if (kernel.empty())
        return fmt::format("{}: the process crashed ({}) before any kernel ran; the driver may be "
                           "unable to compile it",
                           subject, how);
    if (!board.launching)
        return fmt::format(
            "{} ran, and then the process crashed ({}); it may have written far outside a buffer",
            kernel, how);
    return fmt::format(
        "{} crashed ({}); the usual cause is {}", kernel, how,
        signal == SIGFPE ? "a division by zero"
        : signal == SIGSEGV || signal == SIGBUS
            ? "an index far outside a buffer, such as an unsigned one below 0"
            : "undefined behaviour, such as a null pointer or a loop that cannot end");
}

} // namespace

std::string exchange_with_child(const Supervision& supervision,
                                const std::function<std::string()>& work) {
    const auto shared = map_shared();
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        fail_to_start();
    Descriptor ours(ends[0]);
    Descriptor theirs(ends[1]);
    std::signal(SIGCHLD, SIG_DFL); // If it were ignored, there would be no status to wait for.
    const pid_t child = ::fork();
    if (child < 0)
        fail_to_start();
    if (child == 0) {
        ours = Descriptor();
        be_child(theirs.get(), *shared, work);
    }
    theirs = Descriptor();
    const OnInterrupt stop([child] { stop_child(child); });

    std::string reply;
    const bool in_time = await_reply(ours.get(), shared->board, supervision.timeout, reply);
    if (!in_time)
        ::kill(child, SIGKILL);
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (!in_time)
        throw KernelDeath(
            fmt::format("{} was stopped after running for {:g} s; if it does end, raise {}",
                        shared->board.kernel.data(), supervision.timeout, Control::timeout),
            shared->stage.data(), true);
    if (const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        signal == SIGINT || signal == SIGTERM || signal == SIGHUP) {
        // The user's interrupt, which is to end this process in the same way.
        ::kill(::getpid(), signal);
        std::this_thread::sleep_for(std::chrono::seconds(1));
    }
    if (status != 0 || reply.empty())
        throw KernelDeath(crash_message(status, shared->board, supervision.subject),
                          shared->stage.data(), false);
    Reply answer;
    from_wire(reply, answer);
    if (answer.error)
        throw Error(*answer.error);
    return std::move(answer.result);
}

void enter_stage(const std::string& stage) {
    if (shown)
        shown->stage.at(stage.copy(shown->stage.data(), shown->stage.size() - 1)) = '\0';
}

} // namespace clfilter
