#include "trace/trace.hpp"

#include "base/controls.hpp"
#include "base/os/scratch_folder.hpp"
#include "base/os/socket.hpp"
#include "base/stopwatch.hpp"
#include "trace/environment.hpp"

#include <list>
#include <thread>

namespace clfilter {
namespace {

using layer::Notice;

constexpr int tick_ms = 5;
/// Further ones count as repeats of the last.
constexpr std::size_t most_of_a_kind = 20;

struct RunningLaunch {
    layer::LaunchBegun begun;
    double ms = 0; ///< Since it was last held.
};

/// A process with the layer in it, and the thread that listens to it.
struct TracedProcess {
    Listener::Caller caller;
    std::uint64_t number = 0;
    std::map<std::uint64_t, RunningLaunch> launches;
    bool has_kernel_crashed = false;
    bool has_own_code_crashed = false; ///< It may have recovered.
    bool has_left = false;             ///< It has said goodbye.
    bool is_dismissed = false;         ///< It has been stopped, or is traced no further.
    bool has_ended = false;
    std::jthread thread;
};

/// To be woken for each message would take a core from a program with short launches.
std::optional<std::string> next_message(int socket) {
    if (!await_ready(socket, Ready::to_read, 0))
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return receive_message(socket);
}

class Tracer {
public:
    Tracer(const TraceRequest& request, const HearNotice& hear)
        : request_(request), hear_(hear), scratch_(make_temporary_folder()),
          recorder_(request.recording, scratch_.path(),
                    [this](const Notice& notice) { add(notice); }) {}

    TraceResult run(Runtime& runtime) && {
        const TraceEnvironment environment = trace_environment(listener_.name(), scratch_.path());
        if (!environment.loader_note.empty())
            warn("loader", environment.loader_note);
        recorder_.claim_folder();
        const std::string& program = request_.command.at(0);
        child_ = spawn(program, request_.command, {.environment = environment.variables});
        if (child_ < 0)
            throw Error(Fault::usage, About{printable(program)}, "cannot be started: {}",
                        system_cause());
        await_program();
        if (result_.processes == 0)
            warn("loader", "no OpenCL call was seen. If the program makes any, it has a loader of "
                           "its own that has "
                           "no layers, or it clears its environment; name a libOpenCL.so.1 of "
                           "ocl-icd 2.3 or later in LD_PRELOAD");
        result_.recording = recorder_.finish(runtime, request_.timeout);
        std::ranges::stable_sort(result_.kernels, std::greater(), &KernelTally::ms);
        return std::move(result_);
    }

private:
    void await_program() {
        const InterruptsForChild interrupts(child_);
        std::optional<Ending> ending;
        while (!(ending = ending_so_far(child_))) {
            const Stopwatch watch;
            auto caller = listener_.accept(tick_ms);
            const std::lock_guard lock(mutex_);
            if (caller) {
                TracedProcess& process = processes_.emplace_back();
                process.caller = std::move(*caller);
                process.number = ++result_.processes;
                process.thread = std::jthread([this, &process] { listen(process); });
            }
            // Time in which we were suspended too is no launch's.
            pass_time(std::min(watch.ms(), 20.0 * tick_ms));
            std::erase_if(processes_, [&](const TracedProcess& process) {
                const bool is_over = process.has_ended && process.caller.process != child_;
                if (is_over)
                    blame_end(process);
                return is_over;
            });
        }
        result_.ending = *ending;
        for (TracedProcess& process : processes_) {
            const int socket = process.caller.socket.get();
            const bool goes_on = process.caller.process != child_ && !await_hangup(socket, 0);
            hang_up(socket);
            process.thread.join();
            const std::lock_guard lock(mutex_);
            if (goes_on)
                warn("process", "a process outlives the program, and is traced no further");
            else
                blame_end(process);
        }
        processes_.clear();
        if (ending->is_crash() && result_.count(Severity::error) == 0)
            warn("crash",
                 fmt::format("the program crashed ({}) outside its kernels", ending->words));
    }

    void listen(TracedProcess& process) {
        const int socket = process.caller.socket.get();
        try {
            while (const auto bytes = next_message(socket)) {
                auto letter = from_wire<layer::Letter>(*bytes);
                const std::lock_guard lock(mutex_);
                const auto deal_with = [&]<typename T>(T& message) {
                    if constexpr (requires { T::is_answered; })
                        send_message(socket, to_wire(take(process, message)));
                    else
                        take(process, message);
                };
                for (layer::Message& message : letter)
                    std::visit(deal_with, message);
            }
        } catch (const std::exception& error) {
            const std::lock_guard lock(mutex_);
            warn("process", fmt::format("a process is traced no further: {}", error.what()));
            process.is_dismissed = true;
        }
        hang_up(socket);
        const std::lock_guard lock(mutex_);
        process.has_ended = true;
    }

    bool take(TracedProcess& /*process*/, const layer::Hello& /*hello*/) const {
        return !request_.recording.folder.empty();
    }
    static void take(TracedProcess& process, const layer::Goodbye& /*goodbye*/) {
        process.has_left = true;
    }
    static void take(TracedProcess& process, const layer::Crashed& crash) {
        (crash.is_kernels ? process.has_kernel_crashed : process.has_own_code_crashed) = true;
    }
    bool take(TracedProcess& /*process*/, const Notice& notice) {
        add(notice);
        return true;
    }
    static void take(TracedProcess& process, const layer::LaunchBegun& begun) {
        process.launches[begun.id] = {begun};
    }
    static void take(TracedProcess& process, const layer::LaunchRunning& running) {
        if (const auto launch = process.launches.find(running.id); launch != process.launches.end())
            launch->second.begun.is_held = false;
    }
    void take(TracedProcess& process, const layer::LaunchEnded& ended) {
        process.has_kernel_crashed = false;
        const auto launch = process.launches.extract(ended.id);
        if (launch && ended.has_run)
            tally(launch.mapped().begun, ended.ms);
        else
            recorder_.forget({process.number, ended.id});
    }
    bool take(TracedProcess& /*process*/, const layer::MayRecord& asked) {
        return recorder_.wants(asked);
    }
    void take(TracedProcess& process, const layer::RecordBefore& before) {
        recorder_.add({process.number, before.id}, before);
    }
    void take(TracedProcess& process, const layer::RecordAfter& after) {
        recorder_.add({process.number, after.id}, after);
    }

    void tally(const layer::LaunchBegun& launch, double ms) {
        const auto [place, is_new] =
            tallies_.try_emplace({launch.kernel, launch.device}, result_.kernels.size());
        if (is_new)
            result_.kernels.push_back({launch.kernel, launch.device});
        ++result_.kernels[place->second].launches;
        result_.kernels[place->second].ms += ms;
    }

    void pass_time(double ms) {
        for (TracedProcess& process : processes_) {
            for (auto& [id, launch] : process.launches) {
                if (launch.begun.is_held || process.has_left || process.is_dismissed ||
                    process.has_ended)
                    continue;
                launch.ms += ms;
                if (launch.ms < 1000 * request_.timeout)
                    continue;
                // The other work-groups may be waiting for one that has crashed.
                if (process.has_kernel_crashed)
                    blame_end(process);
                else
                    blame(launch, "hang",
                          fmt::format(
                              "{} was stopped after {} s, with its process; if it has no endless "
                              "loop, and no barrier that some items skip, raise {}",
                              label_of(launch), request_.timeout, Control::timeout),
                          launch.ms);
                process.is_dismissed = true;
                kill_process(process.caller.process);
            }
        }
    }

    bool has_died_in(const TracedProcess& process, const layer::LaunchBegun& launch) const {
        if (process.has_kernel_crashed || process.has_left)
            return process.has_kernel_crashed;
        // Only of the program itself is it known how it ended.
        if (process.caller.process != child_)
            return launch.is_suspect && !InterruptsForChild::has_any_come();
        return result_.ending.is_crash() &&
               (launch.is_suspect || (launch.is_on_cpu && !process.has_own_code_crashed));
    }

    void blame_end(const TracedProcess& process) {
        if (process.launches.empty() || process.is_dismissed)
            return;
        const auto running = std::ranges::min_element(
            process.launches, {}, [](const auto& each) { return each.second.begun.is_held; });
        const RunningLaunch& launch = running->second;
        std::string label = label_of(launch);
        if (!has_died_in(process, launch.begun))
            return warn("process", fmt::format("a process has ended before {} had, so neither that "
                                               "nor any later one is checked",
                                               label));
        if (process.has_kernel_crashed && launch.begun.is_held)
            return blame(
                launch, "crash",
                fmt::format("the driver crashed before {} was seen to begin\nhint: it does "
                            "in a transfer whose memory on the host is too small, or has "
                            "been freed",
                            label));
        // The process has had no time to tell of those that ended in the background.
        if (!process.has_kernel_crashed && process.launches.size() > 1)
            label += " or a later one";
        const bool is_program = process.caller.process == child_;
        // The program's handler may have aborted, and that tells nothing of the cause.
        blame(launch, "crash",
              (is_program && result_.ending.is_crash() && !result_.ending.is_abort()
                   ? LaunchWatch::crash_message(label, result_.ending)
                   : fmt::format("{} died in {}; the usual cause is an index far outside a buffer",
                                 is_program ? "the program" : "a child process", label)) +
                  launch.begun.hints);
    }

    static std::string label_of(const RunningLaunch& launch) {
        return layer::launch_label(launch.begun.kernel, launch.begun.number);
    }

    void blame(const RunningLaunch& launch, const char* kind, const std::string& message,
               double ms = 0) {
        tally(launch.begun, ms);
        add({Severity::error, kind, message, launch.begun.kernel, launch.begun.number});
    }

    void warn(const char* kind, const std::string& message) {
        add({Severity::warning, kind, message});
    }

    void add(Notice notice) {
        if (std::ranges::count(request_.allowed, notice.kind) > 0)
            notice.severity = Severity::warning;
        std::vector<TraceFinding>& findings = result_.findings;
        std::vector<std::size_t>& alike = kinds_[{notice.kind, notice.severity}];
        const std::string& key = notice.key.empty() ? notice.message : notice.key;
        if (const auto known = keys_.find(key);
            known != keys_.end() || alike.size() == most_of_a_kind) {
            ++findings[known != keys_.end() ? known->second : alike.back()].count;
            return;
        }
        alike.push_back(keys_[key] = findings.size());
        findings.push_back({notice});
        hear_(notice);
    }

    const TraceRequest& request_;
    const HearNotice& hear_;
    ScratchName scratch_;
    Listener listener_;
    int child_ = -1;
    std::mutex mutex_; ///< For all below, while the program runs.
    Recorder recorder_;
    TraceResult result_;
    // Places in the result.
    std::map<std::string, std::size_t> keys_;
    std::map<std::pair<std::string, Severity>, std::vector<std::size_t>> kinds_;
    std::map<std::pair<std::string, std::string>, std::size_t> tallies_;
    std::list<TracedProcess> processes_;
};

} // namespace

TraceResult run_trace(Runtime& runtime, const TraceRequest& request, const HearNotice& hear) {
    return Tracer(request, hear).run(runtime);
}

} // namespace clfilter
