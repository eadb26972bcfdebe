#include "base/os/worker_process.hpp"

#include "base/controls.hpp"
#include "base/numbers.hpp"
#include "base/os/limits.hpp"
#include "base/os/signals.hpp"
#include "base/os/socket.hpp"
#include "base/os/subprocess.hpp"
#include "base/reporter.hpp"
#include "base/stopwatch.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace clfilter {
namespace {

constexpr int tick_ms = 20;
/// For a worker that is interrupted, and for one that stores its programs in the cache.
constexpr int interrupt_patience_ms = 2000;
constexpr int parting_patience_ms = 20'000;

[[noreturn]] void fail_to_start() {
    throw Error(Fault::kernel, "cannot start a process for the kernel: {}",
                errno == EAGAIN ? "raise " + limit_on_processes() : system_cause());
}

LaunchBoard* map_board(int fd) {
    void* memory = ::mmap(nullptr, sizeof(LaunchBoard), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED)
        fail_to_start();
    return static_cast<LaunchBoard*>(memory);
}

std::string crash_message(const Ending& ending, const LaunchBoard& board,
                          const std::string& subject) {
    const std::string& how = ending.words;
    const std::string kernel = board.kernel.data();
    if (board.fault[0] != '\0')
        return LaunchWatch::fault_message(kernel, board.fault.data());
    if (ending.signal == SIGKILL)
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
    return LaunchWatch::crash_message(kernel, ending);
}

} // namespace

WorkerProcess::WorkerProcess(const std::string& program, bool is_apart) {
    const Descriptor memory(::memfd_create("clfilter", MFD_CLOEXEC));
    std::array<int, 2> ends{};
    if (!memory || ::ftruncate(memory.get(), sizeof(LaunchBoard)) != 0 ||
        ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        fail_to_start();
    socket_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    board_.reset(map_board(memory.get()),
                 [](LaunchBoard* board) { ::munmap(board, sizeof *board); });
    child_ = spawn(program,
                   {"clfilter", std::string(worker_word), std::to_string(theirs.get()),
                    std::to_string(memory.get())},
                   {.passed = {theirs.get(), memory.get()}, .is_apart = is_apart});
    if (child_ < 0)
        fail_to_start();
}

WorkerProcess::~WorkerProcess() {
    send_message(socket_.get(), "");
    end(0, parting_patience_ms);
}

bool WorkerProcess::is_idle() const {
    return child_ >= 0 && !await_ready(socket_.get(), Ready::to_read, 0);
}

void WorkerProcess::end(int signal, int patience_ms) {
    if (child_ < 0)
        return;
    ::kill(child_, signal);
    if (!await_hangup(socket_.get(), patience_ms))
        ::kill(child_, SIGKILL);
    await_ending(std::exchange(child_, -1));
}

void WorkerProcess::exchange(std::span<const std::string> request, const Supervision& supervision,
                             const std::stop_token& stop,
                             const std::function<bool(std::string)>& hear) {
    new (board_.get()) LaunchBoard;
    const auto pass_count = [&] {
        if (supervision.files_done)
            *supervision.files_done = board_->files_done.load();
    };
    // The worker goes first, since it uses files that this process is about to remove.
    const OnInterrupt stop_first([&, child = child_] {
        if (!await_hangup(socket_.get(), 0))
            ::kill(child, SIGTERM);
        await_hangup(socket_.get(), interrupt_patience_ms);
        pass_count();
    });
    for (const std::string& message : request)
        send_message(socket_.get(), message);
    try {
        const bool is_answered = listen(supervision.timeout, stop, hear);
        pass_count();
        if (is_answered)
            return;
    } catch (...) {
        end(SIGTERM, interrupt_patience_ms);
        pass_count();
        throw;
    }
    const Ending ending = await_ending(std::exchange(child_, -1));
    pass_on_interrupt(ending.signal);
    throw KernelDeath(crash_message(ending, *board_, supervision.subject), board_->stage.data(),
                      false);
}

bool WorkerProcess::listen(double timeout, const std::stop_token& stop,
                           const std::function<bool(std::string)>& hear) {
    unsigned launch = 0;
    for (double running_ms = 0; running_ms <= 1000 * timeout;) {
        const Stopwatch watch;
        if (stop.stop_requested())
            throw Cancelled();
        if (await_ready(socket_.get(), Ready::to_read, tick_ms)) {
            std::optional<std::string> message = receive_message(socket_.get());
            if (!message) {
                // It may only have garbled its message.
                if (!await_hangup(socket_.get(), interrupt_patience_ms))
                    ::kill(child_, SIGKILL);
                return false;
            }
            if (!hear(std::move(*message)))
                return true;
        }
        // A far longer tick means that both processes were suspended.
        const unsigned now = board_->clock;
        running_ms =
            now == launch && now % 2 == 1 ? running_ms + std::min(watch.ms(), 25.0 * tick_ms) : 0;
        launch = now;
    }
    end(SIGKILL, 0);
    throw KernelDeath(
        fmt::format("{} was stopped after running for {:g} s; if it does end, raise {}",
                    board_->kernel.data(), timeout, Control::timeout),
        board_->stage.data(), true);
}

ParentProcess::ParentProcess(const std::string& socket, const std::string& board)
    : socket_(static_cast<int>(parse_integer(socket).value_or(-1))) {
    const Descriptor memory(static_cast<int>(parse_integer(board).value_or(-1)));
    show_launches_on(*map_board(memory.get()));
    ::fcntl(socket_, F_SETFD, FD_CLOEXEC);
    const rlimit no_core{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core);
    std::thread([fd = socket_] {
        await_hangup(fd, -1);
        ::kill(::getpid(), SIGTERM);
    }).detach();
}

std::optional<std::string> ParentProcess::receive() {
    return receive_message(socket_);
}

void ParentProcess::send(std::string_view message) {
    const std::lock_guard lock(sending_);
    send_message(socket_, message);
}

} // namespace clfilter
