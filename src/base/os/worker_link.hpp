#pragma once

#include "base/os/launch_watch.hpp"

#include <memory>
#include <optional>
#include <string_view>

namespace clfilter {

/// A worker is started as `PROGRAM worker_word SOCKET BOARD`.
inline constexpr std::string_view worker_word = "--serve-requests";

/// What a system does for a WorkerProcess: it starts the worker, carries messages and ends it.
class WorkerLink {
public:
    /// A kernel Error if it cannot be started.
    WorkerLink(const std::string& program, bool is_apart);
    WorkerLink(const WorkerLink&) = delete;
    WorkerLink& operator=(const WorkerLink&) = delete;
    ~WorkerLink();

    [[nodiscard]] LaunchBoard& board() const;

    /// If the worker has gone, the next `receive` shows it.
    void send(std::string_view message) const;
    /// Whether a message begins, or the worker has gone, within that time.
    [[nodiscard]] bool await_message(int milliseconds) const;
    [[nodiscard]] std::optional<std::string> receive() const;

    /// Lets it remove its scratch files, and end.
    void interrupt() const;
    void kill() const;
    /// Whether it goes within that time.
    [[nodiscard]] bool await_end(int milliseconds) const;
    /// Waits for it. Call it once, and then nothing but `board`.
    [[nodiscard]] Ending finish() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace clfilter
