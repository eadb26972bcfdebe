#pragma once

#include "layer/inspector.hpp"

namespace clfilter::layer {

struct Queue {
    cl_context context = nullptr;
    cl_device_id device = nullptr;
    std::string device_name;
    bool is_cpu = false;
    bool is_gpu = false;            ///< A simulator is both.
    bool has_known_threads = false; ///< See crashes.hpp.
    bool is_in_order = false;
    bool hides_profiling = false; ///< The layer has turned it on, and the program has not.
    std::vector<cl_queue_properties> given; ///< The program's list of properties.
    std::atomic<int> references = 1;        ///< The program's.

    std::size_t launches = 0;
    /// Set once it has been wanted, and until the queue is released. It may be null.
    std::optional<std::shared_ptr<Inspector>> inspector;
};

/// Null for a handle that is no queue.
std::shared_ptr<Queue> queue_of(cl_command_queue handle);

} // namespace clfilter::layer
