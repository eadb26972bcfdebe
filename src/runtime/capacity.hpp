#pragma once

#include "codec/limits.hpp"
#include "engine/shared/combiner.hpp"
#include "graph/footprint.hpp"
#include "opencl/device_choice.hpp"
#include "runtime/memory_budget.hpp"

#include <optional>

namespace clfilter {

/// What a job may hold of pictures that wait for their turn. It is within what Capacity sets aside
/// for each ample job.
inline constexpr std::size_t early_job_bytes = std::size_t{32} << 20;

/// An engine, and the memory of its device that all calls share.
struct OpenDevice {
    OpenDevice(const EngineOptions& options, Reporter& reporter);

    Engine engine;
    MemoryBudget memory;
};

/// What the threads of a job may take between them, under the user's limit and the system's.
/// Make it after the driver has started, since that takes its part first.
class Capacity {
public:
    /// What its threads take while they wait is set aside from `budget`, and so is what that has
    /// beyond the job's own limits. `device` is null for work that needs none. A job has
    /// `further_files` open beside its input and its output.
    Capacity(const Limits& limits, MemoryBudget& budget, int wanted_jobs,
             OpenDevice* device = nullptr, Combiner::Size wanted_lanes = {0},
             int further_files = 0);

    [[nodiscard]] MemoryBudget& host() const { return host_; }
    [[nodiscard]] MemoryBudget& device() { return device_ ? device_->memory : no_device_; }
    /// Whether the C library must not keep freed memory.
    [[nodiscard]] bool is_tight() const { return is_tight_; }
    /// Whether that has come about with a page that needs nearly all.
    [[nodiscard]] bool is_tight_for(const Footprint& needed) const {
        return !is_tight_ && needed.host + idle_bytes_ > shared_.host;
    }

    /// The threads that there is room for: from 1 to `wanted_jobs`.
    [[nodiscard]] int jobs() const { return jobs_; }
    [[nodiscard]] const Limits& limits() const { return limits_; }
    /// What is set aside for a Combiner, if one was wanted and memory is ample.
    [[nodiscard]] const std::optional<Combiner::Size>& lanes() const { return lanes_; }
    /// What the threads share.
    [[nodiscard]] Footprint shared() const { return shared_; }
    /// Whether `needed` would fit with nothing else at work.
    [[nodiscard]] bool allows(const Footprint& needed) const {
        return needed.fits(
            {std::min(limits_.memory, address_space_.value_or(SIZE_MAX)), shared_.device});
    }
    /// If not, a file Error that names the limit.
    void check(const std::string& name, const Footprint& needed) const;
    /// Whether a header is more than a thread may hold while it waits. How large it will become is
    /// not known before it is read, so such a file is opened only with the whole budget in hand.
    [[nodiscard]] bool is_large_header(std::size_t bytes) const { return bytes > idle_bytes_ / 2; }
    /// Under a tight limit only one file may be planned at a time, as a plan takes memory before it
    /// is known how much.
    [[nodiscard]] std::unique_lock<std::mutex> turn_to_plan();

private:
    Limits limits_;
    MemoryBudget& host_;
    OpenDevice* device_;
    MemoryBudget no_device_{0};
    int jobs_;
    std::optional<std::size_t> address_space_; ///< What is left for images, if it has a limit.
    bool is_tight_;
    std::size_t idle_bytes_;
    std::optional<Combiner::Size> lanes_;
    Footprint shared_;
    std::shared_ptr<void> set_aside_;
    std::mutex planning_;
};

/// How many of `wanted` threads an encoder may have. It can be asked before the driver has started.
int affordable_encoder_threads(const Limits& limits, int wanted);
/// How many of `wanted` jobs can each have ample memory; at least 1.
int affordable_ample_jobs(const Limits& limits, int wanted);
/// Whether there is room for the strips between a decoder's thread and an encoder's.
bool affords_overlap(const Limits& limits);

/// What a reader or a writer takes beside the memory that it states.
std::size_t coder_bytes(const Extent& extent);

} // namespace clfilter
