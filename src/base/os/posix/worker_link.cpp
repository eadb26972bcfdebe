#include "base/os/worker_link.hpp"

#include "base/numbers.hpp"
#include "base/os/limits.hpp"
#include "base/os/worker_process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace clfilter {
namespace {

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

} // namespace

struct WorkerLink::Parts {
    Descriptor socket;
    std::shared_ptr<LaunchBoard> board;
    int child = -1;
};

WorkerLink::WorkerLink(const std::string& program, bool is_apart)
    : parts_(std::make_unique<Parts>()) {
    const Descriptor memory(::memfd_create("clfilter", MFD_CLOEXEC));
    std::array<int, 2> ends{};
    if (!memory || ::ftruncate(memory.get(), sizeof(LaunchBoard)) != 0 ||
        ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        fail_to_start();
    parts_->socket = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    parts_->board.reset(map_board(memory.get()),
                        [](LaunchBoard* board) { ::munmap(board, sizeof *board); });
    parts_->child = spawn(program,
                          {"clfilter", std::string(worker_word), std::to_string(theirs.get()),
                           std::to_string(memory.get())},
                          {.passed = {theirs.get(), memory.get()}, .is_apart = is_apart});
    if (parts_->child < 0)
        fail_to_start();
}

WorkerLink::~WorkerLink() = default;

LaunchBoard& WorkerLink::board() const {
    return *parts_->board;
}

void WorkerLink::send(std::string_view message) const {
    send_message(parts_->socket.get(), message);
}

bool WorkerLink::await_message(int milliseconds) const {
    return await_ready(parts_->socket.get(), Ready::to_read, milliseconds);
}

std::optional<std::string> WorkerLink::receive() const {
    return receive_message(parts_->socket.get());
}

void WorkerLink::interrupt() const {
    ::kill(parts_->child, SIGTERM);
}

void WorkerLink::kill() const {
    kill_process(parts_->child);
}

bool WorkerLink::await_end(int milliseconds) const {
    return await_hangup(parts_->socket.get(), milliseconds);
}

Ending WorkerLink::finish() const {
    return await_ending(parts_->child);
}

ParentProcess::ParentProcess(const std::string& socket, const std::string& board)
    : incoming_(static_cast<int>(parse_integer(socket).value_or(-1))), outgoing_(incoming_) {
    const Descriptor memory(static_cast<int>(parse_integer(board).value_or(-1)));
    show_launches_on(*map_board(memory.get()));
    ::fcntl(incoming_, F_SETFD, FD_CLOEXEC);
    const rlimit no_core{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core);
    std::thread([fd = incoming_] {
        await_hangup(fd, -1);
        ::kill(::getpid(), SIGTERM);
    }).detach();
}

void ParentProcess::send(std::string_view message) {
    const std::lock_guard lock(sending_);
    send_message(outgoing_, message);
}

} // namespace clfilter
