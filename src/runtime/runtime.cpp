#include "runtime/runtime.hpp"

namespace clfilter {

const InstalledDrivers& Runtime::drivers() {
    std::call_once(drivers_listed_, [&] { drivers_ = installed_drivers(); });
    return drivers_;
}

OpenDevice& Runtime::device(const Call& call, const std::string& wish) {
    EngineOptions options = options_.engine;
    options.device = wish.empty() ? options.device : wish;
    const std::lock_guard lock(devices_mutex_);
    const auto starting = devices_.contains(options.device) ? nullptr : owner_->around_start();
    return devices_.try_emplace(options.device, options, call.reporter).first->second;
}

std::shared_ptr<Worker> Runtime::borrow_worker(const Supervision& supervision, const Call& call) {
    // Each holds a driver, and on a GPU a context.
    constexpr std::size_t most_idle = 4;
    std::unique_ptr<Worker> worker;
    if (const std::lock_guard lock(workers_mutex_); !idle_workers_.empty()) {
        worker = std::move(idle_workers_.back());
        idle_workers_.pop_back();
    }
    if (!worker || !worker->is_idle()) {
        worker = std::make_unique<Worker>(options_.worker_program, options_.is_lasting);
        worker->ask(options_, {supervision.subject}, call);
    }
    return {worker.release(), [this](Worker* lent) {
                std::unique_ptr<Worker> used(lent);
                const std::lock_guard lock(workers_mutex_);
                if (used->is_idle() && idle_workers_.size() < most_idle)
                    idle_workers_.push_back(std::move(used));
            }};
}

} // namespace clfilter
