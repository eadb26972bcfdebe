#pragma once

#include "layer/driver.hpp"

namespace clfilter::layer {

struct Queue {
    cl_device_id device = nullptr;
    std::string device_name;
    bool is_cpu = false;
    bool hides_profiling = false; ///< The layer has turned it on, and the program has not.
    std::vector<cl_queue_properties> given; ///< The program's list of properties.
};

/// Null for a handle that is no queue.
std::shared_ptr<const Queue> queue_of(cl_command_queue handle);

/// Whether a thread can wait for a command with no risk that only the thread itself could let it
/// run: no user event is open, and no callback is due, which may want a lock that the thread holds.
bool may_wait();

} // namespace clfilter::layer
