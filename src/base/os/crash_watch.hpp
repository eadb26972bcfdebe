#pragma once

// For code that is a guest in someone's process. Not on Windows.

namespace clfilter {

/// It runs in a signal handler, in the thread that has crashed.
using HearCrash = void (*)(bool is_marked_thread);

/// Puts `hear`, which must always be the same, before whatever the process now does about a crash.
/// False once the process has replaced its handlers too often.
bool watch_crashes(HearCrash hear);

/// A crash of this thread is then heard even if its stack is used up, or its signals were blocked.
void mark_thread();
/// The processor time of the marked threads, without those whose crash is being heard. A signal
/// handler may ask for it.
double marked_threads_ms();

} // namespace clfilter
