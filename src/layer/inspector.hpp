#pragma once

#include "layer/surround.hpp"

#include <optional>

namespace clfilter::layer {

/// A kernel that compares guard bands on a GPU, and mends them. It writes what it finds into the
/// host's memory, so nobody waits for it, and that can still be read after the device has faulted.
/// One thread may use it at a time.
class Inspector {
public:
    static constexpr std::size_t most_buffers = 8;
    /// A verdict is overwritten after so many others.
    static constexpr std::size_t most_verdicts = 2048;

    class Verdict {
    public:
        explicit Verdict(std::span<const volatile cl_uint> words) : words_(words) {}

        [[nodiscard]] bool is_in() const;
        /// How far from its buffer a band was spoilt, or 0. Each buffer has two, by their sides.
        [[nodiscard]] std::size_t reach(std::size_t band) const;

    private:
        std::span<const volatile cl_uint> words_;
    };

    /// Null unless a trial shows that the host sees what the device writes.
    static std::shared_ptr<Inspector> open(cl_context context, cl_device_id device);

    Inspector() = default;
    Inspector(const Inspector&) = delete;
    Inspector& operator=(const Inspector&) = delete;
    ~Inspector();

    /// Nothing if the driver refuses. `queue` must be in order. With no buffer, the verdict only
    /// tells that all before it has ended. `event` may be null.
    std::optional<Verdict> enqueue(cl_command_queue queue, std::span<const Surround* const> buffers,
                                   cl_event* event = nullptr);

    /// Whether an inspection needs no event, which costs NVIDIA's driver more than the kernel
    /// does. It holds up no command for a callback, and `state` tells of its faults.
    [[nodiscard]] bool replaces_events() const { return replaces_events_; }
    /// After a fault, NVIDIA gives an error for the state of any event, even one that had ended.
    [[nodiscard]] cl_int state() const { return state_of(trial_); }

private:
    bool build(cl_context context, cl_device_id device);
    bool share_words(cl_context context, cl_device_id device);
    bool passes_trial();

    cl_command_queue queue_ = nullptr;
    cl_kernel kernel_ = nullptr;
    cl_mem noise_ = nullptr;
    cl_mem board_ = nullptr;
    cl_uint* words_ = nullptr; ///< Those of `board_`.
    cl_event trial_ = nullptr;
    bool is_mapped_ = false;
    bool replaces_events_ = false;
    std::size_t verdicts_ = 0;
};

} // namespace clfilter::layer
