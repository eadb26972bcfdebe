#pragma once

#include "layer/messages.hpp"

// The line to `clfilter trace`. Any thread may use it, and a forked process gets its own. If trace
// has gone, messages are dropped.

namespace clfilter::layer {

/// False, with `errno` set, if trace cannot be reached.
bool open_link();
bool is_recording();

/// Gives the answer, if the message has one.
bool tell(Message message);
/// It goes with the next message, which saves the system's calls.
void tell_later(Message message);
void send_kept_messages();
/// For a signal handler.
void tell_of_crash(bool is_kernels);
/// A warning that this process gives once for each `key`.
void warn_once(const std::string& kind, const std::string& key, const std::string& message);

} // namespace clfilter::layer
