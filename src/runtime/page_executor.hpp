#pragma once

#include "engine/execution.hpp"
#include "filters/chain.hpp"
#include "runtime/capacity.hpp"
#include "runtime/outputs.hpp"
#include "runtime/page_plan.hpp"

namespace clfilter {

/// An open device, a chain that is bound to it, and the room that its workers have.
struct JobResources {
    std::unique_ptr<Engine> engine;
    Chain chain;
    std::unique_ptr<Capacity> capacity;
    Site codec = Site::host;            ///< Where JPEG is coded, if the file allows it.
    std::unique_ptr<Combiner> combiner; ///< Null unless files share launches.
};

/// One worker's place in a JobResources: its executor, and the memory that it holds. Both are kept
/// from page to page for as long as no other worker waits for memory.
class PageExecutor {
public:
    struct Admission {
        PagePlan plan;
        RunOptions options;     ///< With the strip height that fits.
        bool is_shared = false; ///< Whether it runs whole, along with other workers' pages.
        /// Those of `plan.side` that have been opened.
        std::vector<std::unique_ptr<RowSource>> pictures;
        std::unique_ptr<Execution> begun; ///< If the plan has waited for results.

        /// Opens the further pictures that are not yet open, and gives those.
        std::vector<RowSource*> open_pictures();
    };

    explicit PageExecutor(const JobResources& resources);

    [[nodiscard]] Executor& executor() { return executor_; }
    [[nodiscard]] Site codec() const { return resources_.codec; }

    /// Call before each file is opened.
    void begin_file() { has_large_header_ = false; }
    /// Waits until the open file's header may take `bytes`.
    void make_room_for_header(std::size_t bytes);
    /// Plans the reader's page, and waits until there is memory for it. A file Error if there never
    /// can be. The device's coders hold
    /// whole pictures, so a page that is too large for them goes to the host's.
    Admission admit(const ImageReader& reader, Outputs& outputs, const JobSettings& settings,
                    Coders wanted);
    /// The same for a chain that `follows_content`. It reads `rows` while it plans.
    Admission admit_and_measure(const ImageReader& reader, RowSource& rows, Outputs& outputs,
                                const JobSettings& settings);
    /// The same for a page that is only decoded, and then copied as it is coded.
    void admit_copy(const ImageReader& reader, const WriteOptions& options);
    /// `sources` has the page's own rows, unless the device decodes them. Sinks are in the order of
    /// the graph's nodes.
    std::vector<Doubt> run(Admission& admission, std::vector<RowSource*> sources,
                           const std::vector<RowSink*>& sinks);
    /// Call before waiting for anything that a worker who needs memory may hold.
    void give_up_memory();

private:
    struct Page;

    /// Waits until it holds `needed`. `before_waiting` frees what the caller can make again.
    void hold(const Footprint& needed, const ImageReader& reader,
              const std::function<void()>& before_waiting);
    /// What a page would take of the host in the Combiner. Nothing if it cannot go there.
    [[nodiscard]] std::optional<Footprint> shared_footprint(const PagePlan& plan) const;

    const JobResources& resources_;
    Capacity& capacity_;
    MemoryBudget::Share host_;
    MemoryBudget::Share device_;
    bool has_large_header_ = false;
    Executor executor_; ///< After the shares: its buffers go while they are still held.
};

} // namespace clfilter
