#pragma once

#include "base/error.hpp"
#include "base/os/socket.hpp"
#include "base/os/worker_link.hpp"

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <stop_token>

namespace clfilter {

// Another process of this program, with a socket for messages and a board for its launches. It is
// spawned, since no driver survives a fork.

/// A process that ran a user's kernel crashed, met a device fault or was stopped for its time.
class KernelDeath : public Error {
public:
    KernelDeath(const std::string& message, std::string stage, bool timed_out)
        : Error(Fault::kernel, "{}", message), stage(std::move(stage)), timed_out(timed_out) {}

    std::string stage; ///< The last that it entered.
    bool timed_out;
};

struct Supervision {
    std::string subject; ///< Whom to name if the process dies before any launch.
    double timeout = 60; ///< Seconds that one launch of a user's kernel may take.
    /// If set, it gets the worker's `shown_files_done`, also when an interrupt comes.
    std::atomic<std::size_t>* files_done = nullptr;
};

/// The parent's end. The worker has our standard streams, and ends when we do, however that
/// happens.
class WorkerProcess {
public:
    /// See `SpawnOptions::is_apart`.
    explicit WorkerProcess(const std::string& program, bool is_apart = false);
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    /// Lets it tidy up, and waits for its end.
    ~WorkerProcess();

    /// Whether it waits for a request.
    [[nodiscard]] bool is_idle() const;

    /// Sends the messages of `request`, and gives those that come back to `hear` until that returns
    /// false. It throws KernelDeath, Cancelled or what `hear` throws, and the worker is then gone.
    void exchange(std::span<const std::string> request, const Supervision& supervision,
                  const std::stop_token& stop, const std::function<bool(std::string)>& hear);

private:
    /// False if the worker has closed the socket first.
    bool listen(double timeout, const std::stop_token& stop,
                const std::function<bool(std::string)>& hear);
    /// Kills it unless it goes within that time.
    Ending end(int patience_ms);

    WorkerLink link_;
    bool has_ended_ = false;
};

/// The worker's end. Make it once, after `take_over_signals`.
class ParentProcess {
public:
    /// The two words after `worker_word`.
    ParentProcess(const std::string& socket, const std::string& board);

    /// Nothing once the parent has no more to ask.
    [[nodiscard]] std::optional<std::string> receive() const { return receive_message(incoming_); }
    /// Any thread may call it.
    void send(std::string_view message);

private:
    int incoming_ = -1;
    int outgoing_ = -1;
    std::mutex sending_;
};

} // namespace clfilter
