#include "base/os/worker_process.hpp"

#include "base/controls.hpp"
#include "base/os/signals.hpp"
#include "base/reporter.hpp"
#include "base/stopwatch.hpp"

namespace clfilter {
namespace {

constexpr int tick_ms = 20;
/// For a worker that is interrupted, and for one that stores its programs in the cache.
constexpr int interrupt_patience_ms = 2000;
constexpr int parting_patience_ms = 20'000;

std::string crash_message(const Ending& ending, const LaunchBoard& board,
                          const std::string& subject) {
    const std::string& how = ending.words;
    const std::string kernel = board.kernel.data();
    if (board.fault[0] != '\0')
        return LaunchWatch::fault_message(kernel, board.fault.data());
    if (ending.is_kill())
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

WorkerProcess::WorkerProcess(const std::string& program, bool is_apart)
    : link_(program, is_apart) {}

WorkerProcess::~WorkerProcess() {
    if (has_ended_)
        return;
    link_.send("");
    end(parting_patience_ms);
}

bool WorkerProcess::is_idle() const {
    return !has_ended_ && !link_.await_message(0);
}

Ending WorkerProcess::end(int patience_ms) {
    if (!link_.await_end(patience_ms))
        link_.kill();
    has_ended_ = true;
    return link_.finish();
}

void WorkerProcess::exchange(std::span<const std::string> request, const Supervision& supervision,
                             const std::stop_token& stop,
                             const std::function<bool(std::string)>& hear) {
    const LaunchBoard& board = *new (&link_.board()) LaunchBoard;
    const auto pass_count = [&] {
        if (supervision.files_done)
            *supervision.files_done = board.files_done.load();
    };
    // The worker goes first, since it uses files that this process is about to remove.
    const OnInterrupt stop_first([&] {
        if (!link_.await_end(0))
            link_.interrupt();
        std::ignore = link_.await_end(interrupt_patience_ms);
        pass_count();
    });
    for (const std::string& message : request)
        link_.send(message);
    try {
        const bool is_answered = listen(supervision.timeout, stop, hear);
        pass_count();
        if (is_answered)
            return;
    } catch (...) {
        if (!has_ended_) {
            link_.interrupt();
            end(interrupt_patience_ms);
        }
        pass_count();
        throw;
    }
    // It may only have garbled its message.
    const Ending ending = end(interrupt_patience_ms);
    pass_on_interrupt(ending.signal);
    throw KernelDeath(crash_message(ending, board, supervision.subject), board.stage.data(), false);
}

bool WorkerProcess::listen(double timeout, const std::stop_token& stop,
                           const std::function<bool(std::string)>& hear) {
    unsigned launch = 0;
    for (double running_ms = 0; running_ms <= 1000 * timeout;) {
        const Stopwatch watch;
        if (stop.stop_requested())
            throw Cancelled();
        if (link_.await_message(tick_ms)) {
            std::optional<std::string> message = link_.receive();
            if (!message)
                return false;
            if (!hear(std::move(*message)))
                return true;
        }
        // A far longer tick means that both processes were suspended.
        const unsigned now = link_.board().clock;
        running_ms =
            now == launch && now % 2 == 1 ? running_ms + std::min(watch.ms(), 25.0 * tick_ms) : 0;
        launch = now;
    }
    end(0);
    throw KernelDeath(
        fmt::format("{} was stopped after running for {:g} s; if it does end, raise {}",
                    link_.board().kernel.data(), timeout, Control::timeout),
        link_.board().stage.data(), true);
}

} // namespace clfilter
