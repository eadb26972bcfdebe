#include "runtime/page_executor.hpp"

#include "base/controls.hpp"
#include "base/os/machine.hpp"
#include "runtime/overlap.hpp"

namespace clfilter {
namespace {

/// Only the pages along n are pictures of their own.
std::uint64_t draw_for(const ImageReader& reader, std::uint64_t seed) {
    const auto& [name, index] = reader.options().identity;
    const Stack& stack = reader.stack();
    const auto part = stack.find('n');
    const int place =
        part ? stack.parts[*part].file_place(stack.place_of(reader.page(), *part)) : 0;
    return hash64(fmt::format("{} {} {}", seed, index.value_or(0) + place, name));
}

} // namespace

PageExecutor::PageExecutor(const JobResources& resources, const Call& call)
    : resources_(resources), capacity_(*resources.capacity),
      memory_(capacity_, call.stop, [this] { executor_.free_kept(); }),
      executor_(resources.engine, call) {
    executor_.take_spare_buffers();
}

PageExecutor::~PageExecutor() {
    if (!capacity_.is_tight())
        executor_.leave_spare_buffers();
}

/// What all attempts at planning one page share.
struct PageExecutor::Page {
    Page(PageExecutor& place, const ImageReader& reader, Outputs& outputs,
         const JobSettings& settings)
        : capacity(place.capacity_), device(place.resources_.engine.traits()), reader(reader),
          outputs(outputs), settings(settings), options(settings.run),
          chain(
              plan_of(settings.stage.steps_of(place.resources_.chain), [this](const Graph& graph) {
                  capacity.check(name(), {.host = graph.held_bytes()});
              })) {
        options.rules.keeps_floats |=
            outputs.main().writer.purpose() != ImageWriter::Purpose::viewing;
        if (settings.stage.draws)
            options.rules.draw = draw_for(reader, options.rules.draw);
    }

    [[nodiscard]] const std::string& name() const { return reader.file().name(); }

    void fill(PagePlan& plan, Coders wanted) const {
        try {
            plan_page(plan, chain, settings, reader, outputs, wanted);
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

    /// A graph up to a result that its plan waits for, or to its end.
    struct Stage {
        int strip_rows = 0;
        Footprint needed; ///< With the coders.
        bool fits = true; ///< Beside what the other threads take while they wait.
    };

    [[nodiscard]] Stage stage(const Graph& graph, const Footprint& coders) const {
        Footprint room = capacity.shared();
        room.host -= std::min(room.host, coders.host);
        const Strips strips =
            options.strip_rows > 0
                ? Strips{options.strip_rows, footprint_of(graph, options.strip_rows, device)}
                : fit_strips(graph, device, room);
        return {strips.rows, coders + strips.footprint, strips.footprint.fits(room)};
    }

    /// This picture may need less than `most`, so only a stage that is sure to come refuses it.
    void check(const Footprint& sure) const {
        if (!capacity.allows(sure))
            capacity.check(name(), larger(sure, most));
    }

    Footprint most; ///< Of any stage of its rehearsal.
    Capacity& capacity;
    DeviceTraits device;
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

PageExecutor::Admission PageExecutor::admit(const ImageReader& reader, RowSource& rows,
                                            Outputs& outputs, const JobSettings& settings,
                                            Coders wanted) {
    Page page(*this, reader, outputs, settings);
    std::optional<PagePlan> plan;
    std::vector<Page::Stage> stages;
    bool is_shared = false;
    // A plan that waits for results has read rows by then, and can no longer let go of its memory.
    // So it gets zeros at first, which shows the most that a picture of this size could need.
    const auto rehearse = [&] {
        stages.clear();
        plan.emplace(PagePlan{
            executor_.new_graph(page.options, [&](const Graph& graph, const Array& result) {
                stages.push_back(page.stage(graph, page.coders(reader.extent(), {})));
                return Bytes(result.bytes());
            })});
        plan->graph.rehearse();
        try {
            page.fill(*plan, wanted);
        } catch (const Error& error) {
            if (error.fault() != Fault::file || stages.empty())
                throw;
            return; // What does not suit the whole picture may suit the part that is left.
        }
        const Footprint coders = page.coders(plan->result, plan->side);
        const std::optional<Footprint> whole =
            plan->codes_on_device() || outputs.main().writer.format().is_array
                ? shared_footprint(*plan)
                : std::nullopt;
        is_shared =
            whole && (coders + *whole).fits(capacity_.shared()) && page.options.strip_rows == 0;
        stages.push_back(is_shared ? Page::Stage{plan->result.height, coders + *whole}
                                   : page.stage(plan->graph, coders));
    };
    auto planning = capacity_.turn_to_plan();
    rehearse();
    const auto is_too_large = [&](const Page::Stage& stage) {
        return !stage.fits || stage.needed.device > resources_.engine.device().largest_buffer;
    };
    if (plan->codes_on_device() && std::ranges::any_of(stages, is_too_large)) {
        wanted = {};
        rehearse();
    }
    if (!stages.back().fits) {
        outputs.use_one_thread();
        rehearse();
    }
    for (const Page::Stage& stage : stages)
        page.most = larger(page.most, stage.needed);
    page.check(stages.front().needed);

    const Site decoder = plan->coders.decoder;
    const bool has_waited = plan->graph.has_waited();
    const auto let_go = [&] {
        plan.reset();
        planning = {};
    };
    if (has_waited) {
        let_go();
        // A resize of what trim leaves may need a little more.
        hold(Page::fixed() + page.most + Footprint{page.most.host / 8, page.most.device / 8},
             reader);
        return plan_by_content(page, rows, {decoder, wanted.encoder});
    }
    hold(Page::fixed() + page.most, reader, let_go);
    if (!plan)
        page.fill(plan.emplace(PagePlan{executor_.new_graph(page.options)}), wanted);
    Admission admission{std::move(*plan), page.options, is_shared};
    admission.options.strip_rows = stages.back().strip_rows;
    return admission;
}

PageExecutor::Admission PageExecutor::plan_by_content(Page& page, RowSource& rows, Coders wanted) {
    Admission admission{{executor_.new_graph(page.options)}, page.options};
    admission.begun = std::make_unique<Execution>(
        executor_, wanted.decoder == Site::host ? std::vector{&rows} : std::vector<RowSource*>(),
        page.options);
    const auto enter = [&](const Page::Stage& stage) {
        page.check(stage.needed);
        if (!memory_.try_grow(Page::fixed() + stage.needed))
            throw Error(Fault::file, About{page.name()},
                        "other files hold the memory that it needs")
                .with_hint("raise {}, or use {} 1", Control::max_memory, Control::jobs);
        admission.begun->set_strip_rows(admission.options.strip_rows = stage.strip_rows);
    };
    PagePlan& plan = admission.plan;
    plan.graph = executor_.new_graph(page.options, [&](const Graph& graph, const Array& result) {
        enter(page.stage(graph, page.coders(page.reader.extent(), {.sources = plan.side.sources})));
        for (RowSource* picture : admission.open_pictures())
            admission.begun->add_source(*picture);
        return admission.begun->evaluate(graph, result);
    });
    page.fill(plan, wanted);
    enter(page.stage(plan.graph, page.coders(plan.result, plan.side)));
    return admission;
}

void PageExecutor::admit_on_host(const ImageReader& reader, std::size_t bytes) {
    const Footprint needed{.host = bytes + coder_bytes(reader.extent())};
    capacity_.check(reader.file().name(), needed);
    hold(needed, reader);
}

void PageExecutor::hold(const Footprint& needed, const ImageReader& reader,
                        const std::function<void()>& before_waiting) {
    memory_.hold(needed, reader.pages(), executor_.kept(), before_waiting);
    if (capacity_.is_tight_for(needed)) {
        resources_.owner.tune_heap(ProcessOwner::Heap::frugal);
        return_freed_memory();
    }
    if (resources_.combiner && needed.host > capacity_.shared().host)
        resources_.combiner->close_idle_lanes();
}

std::optional<Footprint> PageExecutor::shared_footprint(const PagePlan& plan) const {
    // Rows in strips stay in the host's cache, which matters more for a large picture.
    constexpr std::size_t most_row_bytes = 4 * mebibyte;
    if (!resources_.combiner)
        return std::nullopt;
    // A shared kernel may return before its barriers, and PoCL 3.1 miscompiles that. The CPU shape
    // has none.
    if (plan.graph.shape() == Shape::gpu && resources_.engine.traits().is_cpu)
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

} // namespace clfilter
