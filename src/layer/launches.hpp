#pragma once

#include "layer/watched_launch.hpp"

namespace clfilter::layer {

/// Makes a program's launch in the manner that suits it, and sees to it that it is settled.
cl_int run_launch(cl_command_queue queue, const KernelState& kernel, const NdRange& range,
                  std::span<const cl_event> after, const WatchedLaunch::Enqueue& enqueue,
                  cl_event* event);

/// The events that a command of `queue` must wait for too, if it waits for `kernels`: whatever
/// follows a launch must follow the check of its bands. The caller releases them.
std::vector<cl_event> retain_checks_of(std::span<const cl_event> kernels, cl_command_queue queue);

/// Settles the launches that the program has run ahead of, as far as their kernels are done.
void catch_up() noexcept;

} // namespace clfilter::layer
