#include "runtime/page_executor.hpp"

#include "base/controls.hpp"
#include "base/os/machine.hpp"
#include "runtime/overlap.hpp"

namespace clfilter {

PageExecutor::PageExecutor(const JobResources& resources)
    : resources_(resources), capacity_(*resources.capacity), host_(capacity_.host),
      device_(capacity_.device), executor_(*resources.engine) {}

/// What all attempts at planning one page share.
struct PageExecutor::Page {
    Page(PageExecutor& place, const ImageReader& reader, Outputs& outputs,
         const JobSettings& settings)
        : capacity(place.capacity_), reader(reader), outputs(outputs), settings(settings),
          options(settings.run), chain(plan_of(place.resources_.chain, [this](const Graph& graph) {
              capacity.check(name(), {.host = graph.held_bytes()});
          })) {
        options.rules.keeps_floats = outputs.main().writer.takes_own_numbers().has_value();
    }

    [[nodiscard]] const std::string& name() const { return reader.file().name(); }

    void fill(PagePlan& plan, Coders wanted) const {
        try {
            plan_page(plan, chain, *settings.pictures, reader, outputs, wanted);
        } catch (const Error& error) {
            // A filter does not know whose picture it is that does not suit it.
            if (error.fault() != Fault::file || !error.parts().path.empty())
                throw;
            throw Error(
                Error::Parts{Fault::file, name(), error.parts().message, error.parts().hint});
        }
        capacity.limits().check_size(name(), plan.result, "once filtered, ");
        outputs.main().writer.check_size(plan.result);
        for (const Plane& plane : plan.side.saved())
            capacity.limits().check_size(name(), plane, "once filtered, ");
    }

    /// An idle process has one reader and one writer too, so their fixed parts refuse no file.
    static Footprint fixed() { return {.host = 2 * coder_bytes({})}; }

    /// What the host's coders take beside that.
    [[nodiscard]] Footprint coders(const Extent& result, const SideStreams& side) const {
        const auto writing = [&](const ImageWriter& writer, const Extent& extent) {
            return writer.memory(extent, reader.metadata()) + coder_bytes(extent);
        };
        std::size_t bytes = reader.memory() + coder_bytes(reader.extent()) +
                            writing(outputs.main().writer, result) - fixed().host +
                            (settings.overlap ? overlap_bytes(reader.extent(), result) : 0);
        for (const PictureFile* picture : side.sources)
            bytes += picture->memory();
        std::size_t index = 0;
        for (const Plane& plane : side.saved())
            bytes += writing(outputs.saved(index++).writer, plane);
        return {.host = bytes};
    }

    Capacity& capacity;
    const ImageReader& reader;
    Outputs& outputs;
    const JobSettings& settings;
    RunOptions options;
    Plan chain;
};

std::vector<RowSource*> PageExecutor::Admission::open_pictures() {
    std::vector<RowSource*> opened;
    while (pictures.size() < plan.side.sources.size())
        opened.push_back(pictures.emplace_back(plan.side.sources[pictures.size()]->open()).get());
    return opened;
}

PageExecutor::Admission PageExecutor::admit(const ImageReader& reader, Outputs& outputs,
                                            const JobSettings& settings, Coders wanted) {
    const Page page(*this, reader, outputs, settings);
    const RunOptions& options = page.options;
    const DeviceTraits device = resources_.engine->traits();
    std::optional<PagePlan> planned;
    const auto plan = [&] {
        planned.emplace(PagePlan{executor_.new_graph(options)});
        page.fill(*planned, wanted);
    };
    auto planning = capacity_.turn_to_plan();
    plan();

    Footprint coders;
    Footprint room;
    const auto reckon_coders = [&] {
        coders = page.coders(planned->result, planned->side);
        room = capacity_.shared();
        room.host -= std::min(room.host, coders.host);
    };
    reckon_coders();
    const auto strips_of = [&](const Graph& graph) {
        return options.strip_rows > 0
                   ? Strips{options.strip_rows, footprint_of(graph, options.strip_rows, device)}
                   : fit_strips(graph, device, room);
    };
    const std::optional<Footprint> whole = shared_footprint(*planned);
    const bool is_shared = whole && whole->fits(room) && options.strip_rows == 0;
    Strips strips = is_shared ? Strips{planned->result.height, *whole} : strips_of(planned->graph);
    if (planned->coders != Coders() &&
        (!strips.footprint.fits(room) ||
         strips.footprint.device > resources_.engine->device().largest_buffer)) {
        wanted = {};
        plan();
        strips = strips_of(planned->graph);
    }
    if (!strips.footprint.fits(room)) {
        outputs.main().writer.use_one_thread();
        for (std::size_t i = 0; i < planned->side.saved().size(); ++i)
            outputs.saved(i).writer.use_one_thread();
        reckon_coders();
        strips = strips_of(planned->graph);
    }
    capacity_.check(page.name(), coders + strips.footprint);

    hold(Page::fixed() + coders + strips.footprint, reader, [&] {
        planned.reset();
        planning = {};
    });
    if (!planned)
        plan();
    Admission admission{std::move(*planned), options, is_shared};
    admission.options.strip_rows = strips.rows;
    return admission;
}

PageExecutor::Admission PageExecutor::admit_and_measure(const ImageReader& reader, RowSource& rows,
                                                        Outputs& outputs,
                                                        const JobSettings& settings) {
    const Page page(*this, reader, outputs, settings);
    const DeviceTraits device = resources_.engine->traits();
    const auto footprint = [&](const Graph& graph) {
        const int stated = page.options.strip_rows;
        return footprint_of(graph, stated > 0 ? stated : preferred_strip_rows(graph, device),
                            device);
    };

    // Once rows have been read, it can no longer let go of its memory and wait. So it first takes
    // the most that a picture of this size could need.
    std::optional<Footprint> first_stage;
    Footprint most;
    {
        const auto planning = capacity_.turn_to_plan();
        const auto reckon = [&](const Footprint& stage) {
            first_stage = first_stage.value_or(stage);
            most = larger(most, stage);
        };
        PagePlan plan{
            executor_.new_graph(page.options, [&](const Graph& graph, const Array& result) {
                reckon(footprint(graph) + page.coders(reader.extent(), {}));
                return Bytes(result.bytes());
            })};
        plan.graph.rehearse();
        try {
            page.fill(plan, {});
            reckon(footprint(plan.graph) + page.coders(plan.result, plan.side));
        } catch (const Error& error) {
            // What does not suit the whole picture may suit the part that is left.
            if (error.fault() != Fault::file || !plan.graph.has_waited())
                throw;
        }
    }
    // This picture may need less, so only a stage that is sure to come refuses it.
    const auto check = [&](const Footprint& needed) {
        if (!capacity_.allows(needed))
            capacity_.check(page.name(), larger(needed, most));
    };
    check(first_stage.value_or(most));
    // A resize of what trim leaves may need a little more.
    hold(Page::fixed() + most + Footprint{most.host / 8, most.device / 8}, reader, [] {});

    const auto grow = [&](const Footprint& needed) {
        check(needed);
        if (!host_.try_grow(needed.host + Page::fixed().host) || !device_.try_grow(needed.device))
            throw Error(Fault::file, About{page.name()},
                        "other files hold the memory that it needs")
                .with_hint("raise {}, or use {} 1", Control::max_memory, Control::jobs);
    };
    Admission admission{{executor_.new_graph(page.options)}, page.options};
    admission.begun = std::make_unique<Execution>(executor_, std::vector{&rows}, page.options);
    PagePlan& plan = admission.plan;
    plan.graph = executor_.new_graph(page.options, [&](const Graph& graph, const Array& result) {
        grow(footprint(graph) + page.coders(reader.extent(), {.sources = plan.side.sources}));
        for (RowSource* picture : admission.open_pictures())
            admission.begun->add_source(*picture);
        return admission.begun->evaluate(graph, result);
    });
    page.fill(plan, {});
    grow(footprint(plan.graph) + page.coders(plan.result, plan.side));
    if (admission.options.strip_rows == 0)
        admission.options.strip_rows = preferred_strip_rows(plan.graph, device);
    return admission;
}

void PageExecutor::admit_copy(const ImageReader& reader, const WriteOptions& options) {
    const Footprint needed{.host = reader.copy_memory(options) + coder_bytes(reader.extent())};
    capacity_.check(reader.file().name(), needed);
    hold(needed, reader, [] {});
}

void PageExecutor::hold(const Footprint& needed, const ImageReader& reader,
                        const std::function<void()>& before_waiting) {
    const Footprint with_kept = needed + executor_.kept();
    if (has_large_header_) {
        executor_.free_kept();
        device_.wait_for(needed.device);
        if (reader.pages() == 1) // The next page's header may be larger still.
            host_.keep(needed.host);
    } else if (!host_.try_hold(with_kept.host) || !device_.try_hold(with_kept.device)) {
        before_waiting();
        give_up_memory();
        host_.wait_for(needed.host);
        device_.wait_for(needed.device);
    }
    if (resources_.combiner && needed.host > capacity_.host.total())
        resources_.combiner->close_idle_lanes();
}

std::optional<Footprint> PageExecutor::shared_footprint(const PagePlan& plan) const {
    // Rows in strips stay in the host's cache, which matters more for a large picture.
    constexpr std::size_t most_row_bytes = 4 * mebibyte;
    if (!resources_.combiner || plan.coders == Coders())
        return std::nullopt;
    // A shared kernel may return before its barriers, and PoCL 3.1 miscompiles that. The CPU shape
    // has none.
    if (plan.graph.shape() == Shape::gpu && resources_.engine->traits().is_cpu)
        return std::nullopt;
    for (const Pass& pass : plan.graph.nodes())
        if ((std::holds_alternative<Source>(pass.call) ||
             std::holds_alternative<Sink>(pass.call)) &&
            pass.plane()->row_bytes() * pass.height() > most_row_bytes)
            return std::nullopt;
    const std::optional<ScriptLayout> layout = script_layout(plan.graph);
    if (!layout || !resources_.combiner->has_room_for(*layout))
        return std::nullopt;
    return Footprint{.host = layout->host_bytes};
}

std::vector<Doubt> PageExecutor::run(Admission& admission, std::vector<RowSource*> sources,
                                     const std::vector<RowSink*>& sinks) {
    const std::vector<RowSource*> pictures = admission.open_pictures();
    if (const auto execution = std::move(admission.begun)) {
        for (RowSource* picture : pictures)
            execution->add_source(*picture);
        execution->finish(admission.plan.graph, sinks);
        return execution->doubts();
    }
    sources.insert(sources.end(), pictures.begin(), pictures.end());
    if (!admission.is_shared) {
        Execution execution(executor_, sources, admission.options);
        execution.finish(admission.plan.graph, sinks);
        return execution.doubts();
    }
    Script script(executor_, admission.plan.graph, sources);
    resources_.combiner->run(script);
    script.deliver(sinks);
    return {};
}

void PageExecutor::make_room_for_header(std::size_t bytes) {
    if (has_large_header_ || !capacity_.is_large_header(bytes))
        return;
    give_up_memory();
    host_.wait_for(capacity_.host.total());
    has_large_header_ = true;
}

void PageExecutor::give_up_memory() {
    executor_.free_kept();
    return_freed_memory();
    device_.release();
    host_.release();
}

} // namespace clfilter
