#pragma once

// For code that is a guest in someone's process. Not on Windows.

namespace clfilter {

/// It runs in a signal handler, in the thread that has crashed.
using HearCrash = void (*)(bool is_marked_thread);

/// From the first call on, `hear` comes before whatever the process does about a crash. False once
/// another handler has taken its place.
bool watch_crashes(HearCrash hear);

/// A crash of this thread is then heard even if its stack is used up, or its signals were blocked.
void mark_thread();

} // namespace clfilter
