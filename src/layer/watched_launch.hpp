#pragma once

#include "layer/kernels.hpp"
#include "layer/messages.hpp"
#include "layer/queues.hpp"

#include <functional>

namespace clfilter::layer {

/// A program's launch, between the commands that look at its memory before and after it. None of
/// them blocks, and each waits for the one before it.
class WatchedLaunch {
public:
    /// The program's own call, with another list to wait for.
    using Enqueue = std::function<cl_int(std::span<const cl_event> after, cl_event* event)>;

    enum class Manner {
        /// No other is under way, and this thread will wait for it.
        awaited,
        /// Others may be, on any queue. Its bands are written before it, and read back after it.
        background,
        /// Only others of its manner are, before it in its queue. One command after it compares its
        /// bands and mends them: its queue's inspector, or else a function that the driver calls.
        ahead
    };

    struct Setting {
        std::uint64_t id = 0;
        std::size_t number = 0; ///< Among the launches of its kernel.
        bool is_new = false;    ///< None of them had this range and these sizes.
        bool are_crashes_told = false;
        bool is_behind_another = false; ///< One that the program has run ahead of is not settled.
        bool may_be_lean = false;
        Manner manner = Manner::awaited;
    };

    WatchedLaunch(cl_command_queue queue, KernelState kernel, const NdRange& range,
                  const Setting& setting);
    WatchedLaunch(const WatchedLaunch&) = delete;
    WatchedLaunch& operator=(const WatchedLaunch&) = delete;
    ~WatchedLaunch();

    /// Gives the status of the program's call. Whatever that is, this object must stay until it has
    /// been settled.
    cl_int enqueue(std::span<const cl_event> after, const Enqueue& launch, cl_event* event);
    /// Waits for it, and reports what it has done.
    void settle();
    /// The same if it has ended. Otherwise it gives false at once.
    bool try_settle();
    /// Starts the clock of a hang, once the kernel waits for nothing.
    void tell_if_running();
    /// Whether one in the background waits for nothing more, not even for the program.
    [[nodiscard]] bool is_ready() const;
    /// Whether the kernel is done, though its bands may not have been looked at.
    [[nodiscard]] bool has_run() const;
    /// Whether its check has no event, so that only the verdict tells of its end.
    [[nodiscard]] bool is_lean() const;
    /// Whether a command of `queue` can wait for its last one, and would not be cancelled for it.
    [[nodiscard]] bool can_precede(cl_command_queue queue) const;
    [[nodiscard]] cl_event last_event() const { return events_.back(); }
    [[nodiscard]] cl_event kernel_event() const { return launched_; }
    [[nodiscard]] cl_command_queue queue() const { return handle_; }

private:
    using BandBytes = std::array<std::uint8_t, band_bytes>;

    struct Band {
        std::shared_ptr<Surround> surround;
        std::size_t slot = 0;
        int side = 0;
        std::unique_ptr<BandBytes> found; ///< Null if it is not read back.
    };

    /// Adds a command that `add` enqueues. False if the driver refuses it.
    template <typename Add>
    bool follow(Add add);
    bool read(const Slot& slot, Bytes& bytes);
    [[nodiscard]] std::vector<const Surround*> surrounds() const;
    bool look_before();
    cl_int launch_kernel(const Enqueue& launch, cl_event* event);
    bool look_after();
    bool inspect_after();
    void inspect_in_place();
    void tell_end(bool has_run);
    void send_before();
    void report(const char* kind, const Slot* slot, const std::string& predicate,
                Severity severity = Severity::error) const;
    /// How far from its buffer a band is spoilt, or 0.
    [[nodiscard]] std::size_t reach_into(const Band& band) const;
    /// True if it is intact.
    bool check_band(const Band& band) const;
    void check_pitch() const;
    [[nodiscard]] double device_ms() const;
    void conclude();

    cl_command_queue handle_;
    std::shared_ptr<const Queue> queue_;
    KernelState kernel_; ///< With the arguments that it had at the launch.
    NdRange range_;
    Setting setting_;
    std::vector<cl_event> awaited_; ///< By the next command.
    std::vector<cl_event> events_;  ///< Of all its commands.
    cl_event ready_ = nullptr;      ///< It is complete once the kernel waits for nothing.
    cl_event launched_ = nullptr;   ///< Null if the driver has refused the kernel.
    bool is_held_ = false;
    bool has_looked_ = true;  ///< The driver has taken every command.
    std::vector<Band> bands_; ///< The two of each buffer follow each other.
    std::shared_ptr<Inspector> inspector_;
    std::optional<Inspector::Verdict> verdict_;
    std::atomic<bool> is_concluded_ = false; ///< Its end has been told.
    std::optional<RecordBefore> record_;
    RecordAfter after_;
    /// Before and after, by argument, of the buffers whose rows may overlap.
    std::map<std::size_t, std::pair<Bytes, Bytes>> pictures_;
};

} // namespace clfilter::layer
