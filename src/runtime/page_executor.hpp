#pragma once

#include "engine/execution.hpp"
#include "filters/chain.hpp"
#include "runtime/memory_share.hpp"
#include "runtime/outputs.hpp"
#include "runtime/page_plan.hpp"
#include "runtime/running_job.hpp"

namespace clfilter {

/// Admits the pages of one thread to memory, and runs them on the device.
class PageExecutor {
public:
    struct Admission {
        PagePlan plan;
        RunOptions options;     ///< With the strip height that fits.
        bool is_shared = false; ///< Whether it runs whole, along with other threads' pages.
        /// Those of `plan.side` that have been opened.
        std::vector<std::unique_ptr<RowSource>> pictures;
        std::unique_ptr<Execution> begun; ///< If the plan has waited for results.

        /// Opens the further pictures that are not yet open, and gives those.
        std::vector<RowSource*> open_pictures();
    };

    PageExecutor(const JobResources& resources, const Call& call);
    ~PageExecutor();

    [[nodiscard]] const JobResources& resources() const { return resources_; }
    [[nodiscard]] MemoryShare& memory() { return memory_; }

    /// Plans the reader's page, and waits until there is memory for it. A file Error if there never
    /// can be. The device's coders hold whole pictures, so a page that is too large for them goes
    /// to the host's. A chain that waits for results reads `rows` meanwhile, or may
    /// throw NeedsHost if the device decodes.
    Admission admit(const ImageReader& reader, RowSource& rows, Outputs& outputs,
                    const JobSettings& settings, Coders wanted);
    /// The same for a page that only the host works on, in so many bytes.
    void admit_on_host(const ImageReader& reader, std::size_t bytes);
    /// `sources` has the page's own rows, unless the device decodes them. Sinks are in the order of
    /// the graph's nodes.
    std::vector<Doubt> run(Admission& admission, std::vector<RowSource*> sources,
                           const std::vector<RowSink*>& sinks);

private:
    struct Page;

    void hold(
        const Footprint& needed, const ImageReader& reader,
        const std::function<void()>& before_waiting = [] {});
    /// Plans a page whose rehearsal has been admitted, and runs each stage that the plan waits for.
    Admission plan_by_content(Page& page, RowSource& rows, Coders wanted);
    /// What a page would take of the host in the Combiner. Nothing if it cannot go there.
    [[nodiscard]] std::optional<Footprint> shared_footprint(const PagePlan& plan) const;

    const JobResources& resources_;
    Capacity& capacity_;
    MemoryShare memory_;
    Executor executor_; ///< After the memory: its buffers go while that is still held.
};

} // namespace clfilter
