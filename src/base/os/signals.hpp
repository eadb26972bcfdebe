#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace clfilter {

/// Call before any thread starts. A file-size limit or a closed pipe then makes a write fail and
/// no longer kills the process, and an interrupt removes the scratch files before it does.
/// The signals are blocked rather than handled, since a driver's compiler replaces handlers.
void take_over_signals();

/// If this process has taken over its signals, an interrupt that has ended a child ends it too.
void pass_on_interrupt(int signal);

/// No destructor runs, not even a driver's.
[[noreturn]] void exit_at_once(int code);

/// Ends this process as that signal would, but with no core file.
[[noreturn]] void die_of(int signal);

/// While this object lives, an interrupt is for `child` to deal with, and does not end this
/// process.
class InterruptsForChild {
public:
    explicit InterruptsForChild(int child);
    InterruptsForChild(const InterruptsForChild&) = delete;
    InterruptsForChild& operator=(const InterruptsForChild&) = delete;
    ~InterruptsForChild();

    [[nodiscard]] static bool has_any_come();
};

/// An interrupt waits for as long as the result is held, so hold it only for a moment.
[[nodiscard]] std::shared_ptr<void> hold_interrupts();

/// From now on the process ends as if no interrupt had come. Call it only when that is near.
void ignore_interrupts();

/// When this object goes, each handler that a library which was loaded meanwhile has set is taken
/// back. PoCL and its LLVM set a dozen as they start.
class KeptSignalHandlers {
public:
    KeptSignalHandlers();
    KeptSignalHandlers(const KeptSignalHandlers&) = delete;
    KeptSignalHandlers& operator=(const KeptSignalHandlers&) = delete;
    ~KeptSignalHandlers();

private:
    struct Before;
    std::unique_ptr<Before> before_;
};

/// While this object lives, a closed pipe or a limit on a file's size makes a write fail, and
/// raises no signal. That holds for this thread and those that it starts.
class QuietWrites {
public:
    QuietWrites();
    QuietWrites(const QuietWrites&) = delete;
    QuietWrites& operator=(const QuietWrites&) = delete;
    ~QuietWrites();

private:
    std::vector<int> blocked_;
};

/// While this object lives, an interrupt calls `action` before it ends the process, the newest
/// first. Other threads are still running then, so it must not wait for a lock of theirs.
class OnInterrupt {
public:
    explicit OnInterrupt(std::function<void()> action);
    OnInterrupt(const OnInterrupt&) = delete;
    OnInterrupt& operator=(const OnInterrupt&) = delete;
    ~OnInterrupt();

private:
    std::function<void()> action_;
};

/// The name of a file or folder that must not outlive this object, nor an interrupted process.
class ScratchName {
public:
    explicit ScratchName(std::string path);
    ScratchName(const ScratchName&) = delete;
    ScratchName& operator=(const ScratchName&) = delete;
    ~ScratchName();

    [[nodiscard]] const std::string& path() const { return path_; }
    /// Moves the file to `target`, where it stays. False, with `errno` set, if that fails.
    [[nodiscard]] bool rename_to(const std::string& target);

private:
    std::string path_;
};

} // namespace clfilter
