#include "base/os/worker_link.hpp"

#include "base/numbers.hpp"
#include "base/os/windows/child.hpp"
#include "base/os/windows/driver_output.hpp"
#include "base/os/worker_process.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <csignal>
#include <thread>

// Two pipes carry the messages. A pipe cannot be waited for, so the worker also sets an event.

namespace clfilter {
namespace {

using windows::handle_of;
using windows::owned;

/// The handles that a worker is given, in the order in which its first word lists them.
enum Passed { requests, replies, has_sent, must_end, parent, real_output, own_output };

HANDLE sent_event = nullptr;

[[noreturn]] void fail_to_start() {
    throw Error(Fault::kernel, "cannot start a process for the kernel: {}", system_cause());
}

Descriptor needed(Descriptor made) {
    if (!made)
        fail_to_start();
    return made;
}

LaunchBoard* map_board(int memory) {
    void* view = MapViewOfFile(handle_of(memory), FILE_MAP_WRITE, 0, 0, sizeof(LaunchBoard));
    if (!view && !windows::fail_with())
        fail_to_start();
    return static_cast<LaunchBoard*>(view);
}

/// `event` is set as soon as there is something to read, since the rest may not fit the pipe.
void send_through(int pipe, std::string_view message, HANDLE event) {
    const std::uint64_t size = message.size();
    if (!write_fully(pipe, &size, sizeof size))
        return;
    if (event)
        SetEvent(event);
    std::ignore = write_fully(pipe, message.data(), message.size());
}

} // namespace

struct WorkerLink::Parts {
    Descriptor has_sent = needed(owned(CreateEventW(nullptr, FALSE, FALSE, nullptr)));
    Descriptor must_end = needed(owned(CreateEventW(nullptr, TRUE, FALSE, nullptr)));
    Descriptor requests;
    Descriptor replies;
    Descriptor process;
    std::shared_ptr<LaunchBoard> board;
};

WorkerLink::WorkerLink(const std::string& program, bool is_apart)
    : parts_(std::make_unique<Parts>()) {
    const Descriptor memory = needed(owned(CreateFileMappingW(
        INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, 0, sizeof(LaunchBoard), nullptr)));
    parts_->board.reset(map_board(memory.get()), UnmapViewOfFile);
    windows::Pipe there;
    windows::Pipe back;
    parts_->requests = needed(std::move(there.writing));
    parts_->replies = needed(std::move(back.reading));
    const Descriptor self = needed(owned(OpenProcess(SYNCHRONIZE, FALSE, GetCurrentProcessId())));
    const Descriptor written = needed(open_spool());
    const Descriptor read =
        needed(owned(ReOpenFile(handle_of(written), GENERIC_READ, windows::share_all, 0)));

    windows::ChildStart child;
    const std::array passed{child.pass(there.reading.get()),
                            child.pass(back.writing.get()),
                            child.pass(parts_->has_sent.get()),
                            child.pass(parts_->must_end.get()),
                            child.pass(self.get()),
                            child.pass(standard_output),
                            child.pass(read.get())};
    parts_->process = needed(
        child.start({program, std::string(worker_word), fmt::format("{}", fmt::join(passed, ",")),
                     std::to_string(child.pass(memory.get()))},
                    {standard_input, written.get(), standard_error}, "", is_apart));
}

WorkerLink::~WorkerLink() = default;

LaunchBoard& WorkerLink::board() const {
    return *parts_->board;
}

void WorkerLink::send(std::string_view message) const {
    send_through(parts_->requests.get(), message, nullptr);
}

bool WorkerLink::await_message(int milliseconds) const {
    const auto is_ready = [&] { return await_ready(parts_->replies.get(), Ready::to_read, 0); };
    if (is_ready())
        return true;
    const std::array signs{handle_of(parts_->has_sent), handle_of(parts_->process)};
    WaitForMultipleObjects(2, signs.data(), FALSE, milliseconds);
    return is_ready();
}

std::optional<std::string> WorkerLink::receive() const {
    return receive_message(parts_->replies.get());
}

void WorkerLink::interrupt() const {
    SetEvent(handle_of(parts_->must_end));
}

void WorkerLink::kill() const {
    TerminateProcess(handle_of(parts_->process), 1);
}

bool WorkerLink::await_end(int milliseconds) const {
    return WaitForSingleObject(handle_of(parts_->process), milliseconds) == WAIT_OBJECT_0;
}

Ending WorkerLink::finish() const {
    return windows::await_process(parts_->process);
}

ParentProcess::ParentProcess(const std::string& socket, const std::string& board) {
    const auto number = [](std::string_view text) {
        return static_cast<int>(parse_integer(text).value_or(-1));
    };
    const auto passed = [&, words = split(socket, ',')](Passed which) {
        return number(words.at(which));
    };
    show_launches_on(*map_board(number(board)));
    incoming_ = passed(requests);
    outgoing_ = passed(replies);
    // A program that it starts must not keep the pipe open after a crash.
    SetHandleInformation(handle_of(outgoing_), HANDLE_FLAG_INHERIT, 0);
    sent_event = handle_of(passed(has_sent));
    windows::divert_driver_output(passed(own_output), passed(real_output));
    std::thread([signs = std::array{handle_of(passed(must_end)), handle_of(passed(parent))}] {
        WaitForMultipleObjects(2, signs.data(), FALSE, INFINITE);
        pass_on_interrupt(SIGINT);
    }).detach();
}

void ParentProcess::send(std::string_view message) {
    windows::pass_on_driver_output();
    const std::lock_guard lock(sending_);
    send_through(outgoing_, message, sent_event);
}

} // namespace clfilter
