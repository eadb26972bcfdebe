#pragma once

#include "base/stopwatch.hpp"

#include <thread>

namespace clfilter::layer {

/// False if the time has run out.
template <typename Holds>
bool pause_until(Holds holds, double most_ms) {
    for (const Stopwatch watch; !holds();) {
        if (watch.ms() > most_ms)
            return false;
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    return true;
}

} // namespace clfilter::layer
