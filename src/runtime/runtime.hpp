#pragma once

#include "base/os/signals.hpp"
#include "base/requests.hpp"
#include "codec/limits.hpp"
#include "opencl/drivers.hpp"
#include "runtime/capacity.hpp"

namespace clfilter {

/// As a request, it begins a worker's own runtime.
struct RuntimeOptions {
    using Reply = bool;
    static constexpr bool keeps_worker = true;

    EngineOptions engine;
    /// For all calls together. Each worker process has as much again.
    std::size_t memory = default_memory_limit();
    std::string worker_program; ///< The path of the command line's program.
    /// It serves many calls, so all drivers start, and no one call is charged for that. Its
    /// process may outlive an interrupt, and then so do its workers.
    bool is_lasting = false;
    bool only_in_workers = false; ///< No driver can be used in this process.
};

/// What would help a job, but changes the whole process. Only a program that owns its process may
/// do these things, so this base class does none of them.
class ProcessOwner {
public:
    enum class Heap { frugal, quick };

    virtual ~ProcessOwner() = default;

    virtual void tune_heap(Heap /*wish*/) {}
    /// Null if all drivers are to start.
    virtual std::unique_ptr<SoleDriver> narrow_drivers(const std::string& /*library*/,
                                                       SoleDriver::Purpose /*purpose*/) {
        return nullptr;
    }
    /// It is held while drivers start. This one takes back the signal handlers that they set.
    [[nodiscard]] virtual std::shared_ptr<void> around_start() {
        return std::make_shared<KeptSignalHandlers>();
    }
    /// A job in place has done every file. Whoever saw it interrupted now would repeat it.
    virtual void before_closing_journals() {}
};

/// All that outlives a call: the devices with their programs, the memory budget, and the worker
/// processes. Any number of threads may make calls at once; see job.hpp. It must outlive them.
class Runtime {
public:
    /// It starts nothing yet.
    explicit Runtime(RuntimeOptions options,
                     std::unique_ptr<ProcessOwner> owner = std::make_unique<ProcessOwner>())
        : options_(std::move(options)), owner_(std::move(owner)), memory_(options_.memory) {}

    [[nodiscard]] const RuntimeOptions& options() const { return options_; }
    [[nodiscard]] ProcessOwner& owner() const { return *owner_; }
    [[nodiscard]] MemoryBudget& memory() { return memory_; }

    /// As they were at the first call.
    [[nodiscard]] const InstalledDrivers& drivers();
    /// The device that the options name, unless `wish` names another. The first call opens it.
    OpenDevice& device(const Call& call, const std::string& wish = "");

    /// Has a worker process call the request's `serve`, with a runtime of its own. See
    /// requests.hpp. A worker follows the caller's folder, but keeps the environment, the umask and
    /// the descriptors that it began with.
    template <typename Request, typename... Hear>
    auto ask(const Request& request, const Supervision& supervision, const Call& call,
             const Hear&... hear) {
        return borrow_worker(supervision, call)->ask(request, supervision, call, hear...);
    }

private:
    /// It comes back by itself, if it is still fit for use.
    std::shared_ptr<Worker> borrow_worker(const Supervision& supervision, const Call& call);

    RuntimeOptions options_;
    std::unique_ptr<ProcessOwner> owner_;
    MemoryBudget memory_;
    std::mutex devices_mutex_;
    std::map<std::string, OpenDevice> devices_;
    std::once_flag drivers_listed_;
    InstalledDrivers drivers_;
    std::mutex workers_mutex_;
    std::vector<std::unique_ptr<Worker>> idle_workers_;
};

} // namespace clfilter
