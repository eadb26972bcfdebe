#include "runtime/memory_share.hpp"

#include "base/os/machine.hpp"

namespace clfilter {

void MemoryShare::begin_file(ReadOptions& options) {
    has_large_header_ = holds_all_ = false;
    options.limits.before_header_grows = [this](std::size_t bytes) {
        if (has_large_header_ || !capacity_.is_large_header(bytes))
            return;
        give_up();
        host_.wait_for(SIZE_MAX, stop_);
        has_large_header_ = holds_all_ = true;
    };
}

void MemoryShare::hold(const Footprint& needed, int pages, const Footprint& kept,
                       const std::function<void()>& before_waiting) {
    if (holds_all_) {
        free_kept_();
        device_.wait_for(needed.device, stop_);
        holds_all_ = pages > 1; // The next page's header may be larger still.
        if (!holds_all_)
            host_.keep(needed.host);
    } else if (!host_.try_hold(needed.host + kept.host) ||
               !device_.try_hold(needed.device + kept.device)) {
        before_waiting();
        give_up();
        host_.wait_for(needed.host, stop_);
        device_.wait_for(needed.device, stop_);
    }
}

void MemoryShare::give_up(bool trims) {
    free_kept_();
    if (trims)
        return_freed_memory();
    device_.release();
    host_.release();
    holds_all_ = false;
}

} // namespace clfilter
