#include "pipeline/workplace.hpp"

#include "base/machine.hpp"
#include "engine/execution.hpp"
#include "pipeline/overlap.hpp"

namespace clfilter {

Workplace::Workplace(const Workshop& workshop)
    : workshop_(workshop), capacity_(*workshop.capacity), host_(capacity_.host),
      device_(capacity_.device), executor_(*workshop.engine) {}

Workplace::Admission Workplace::admit(const ImageReader& reader, Outputs& outputs,
                                      const JobSettings& settings, Coders wanted) {
    ImageWriter& writer = outputs.main().writer;
    RunOptions options = settings.run;
    options.rules.keeps_floats = writer.takes_own_numbers().has_value();
    const std::string& name = reader.file().name();
    const DeviceTraits device = workshop_.engine->traits();
    const Plan chain = plan_of(workshop_.chain, [&](const Graph& graph) {
        capacity_.check(name, {.host = graph.held_bytes()});
    });
    const auto plan = [&] {
        return plan_page(executor_.new_graph(options), chain, *settings.pictures, reader, outputs,
                         wanted);
    };
    auto planning = capacity_.turn_to_plan();
    std::optional<PagePlan> planned = plan();
    const Extent result = planned->result;
    capacity_.limits().check_size(name, result, "once filtered, ");
    writer.check_size(result);
    std::size_t side_bytes = 0;
    for (const PictureFile* picture : planned->side.sources)
        side_bytes += picture->memory();
    const std::vector<Plane> saved = planned->side.saved();
    for (const Plane& plane : saved)
        capacity_.limits().check_size(name, plane, "once filtered, ");

    // An idle process has one reader and one writer too, so their fixed parts refuse no file.
    const Footprint fixed{.host = 2 * coder_bytes({})};
    Footprint coders;
    Footprint room;
    const auto reckon_coders = [&] {
        coders.host = reader.memory() + writer.memory(result, reader.metadata()) +
                      coder_bytes(reader.extent()) + coder_bytes(result) - fixed.host +
                      (settings.overlap ? overlap_bytes(reader.extent(), result) : 0) + side_bytes;
        for (std::size_t i = 0; i < saved.size(); ++i)
            coders.host +=
                outputs.saved(i).writer.memory(saved[i], reader.metadata()) + coder_bytes(saved[i]);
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
    Strips strips = is_shared ? Strips{result.height, *whole} : strips_of(planned->graph);
    if (planned->coders != Coders() &&
        (!strips.footprint.fits(room) ||
         strips.footprint.device > workshop_.engine->device().largest_buffer)) {
        wanted = {};
        planned.reset();
        planned = plan();
        strips = strips_of(planned->graph);
    }
    if (!strips.footprint.fits(room)) {
        writer.use_one_thread();
        for (std::size_t i = 0; i < saved.size(); ++i)
            outputs.saved(i).writer.use_one_thread();
        reckon_coders();
        strips = strips_of(planned->graph);
    }
    capacity_.check(name, coders + strips.footprint);

    const Footprint needed = fixed + coders + strips.footprint;
    const Footprint with_kept = needed + executor_.kept();
    if (has_large_header_) {
        executor_.free_kept();
        device_.wait_for(needed.device);
        if (reader.pages() == 1) // The next page's header may be larger still.
            host_.keep(needed.host);
    } else if (!host_.try_hold(with_kept.host) || !device_.try_hold(with_kept.device)) {
        planned.reset();
        planning = {};
        give_up_memory();
        host_.wait_for(needed.host);
        device_.wait_for(needed.device);
        planned = plan();
    }
    if (workshop_.combiner && needed.host > capacity_.host.total())
        workshop_.combiner->close_idle_lanes();
    Admission admission{std::move(*planned), options, is_shared};
    admission.options.strip_rows = strips.rows;
    return admission;
}

std::optional<Footprint> Workplace::shared_footprint(const PagePlan& plan) const {
    // Rows in strips stay in the host's cache, which matters more for a large picture.
    constexpr std::size_t most_row_bytes = 4 * mebibyte;
    if (!workshop_.combiner || plan.coders == Coders())
        return std::nullopt;
    // A shared kernel may return before its barriers, and PoCL 3.1 miscompiles that. The CPU shape
    // has none.
    if (plan.graph.shape() == Shape::gpu && workshop_.engine->traits().is_cpu)
        return std::nullopt;
    for (const Pass& pass : plan.graph.nodes())
        if ((std::holds_alternative<Source>(pass.call) ||
             std::holds_alternative<Sink>(pass.call)) &&
            pass.plane()->row_bytes() * pass.height() > most_row_bytes)
            return std::nullopt;
    const std::optional<ScriptLayout> layout = script_layout(plan.graph);
    if (!layout || !workshop_.combiner->has_room_for(*layout))
        return std::nullopt;
    return Footprint{.host = layout->host_bytes};
}

std::vector<Doubt> Workplace::run(const Admission& admission,
                                  const std::vector<RowSource*>& sources,
                                  const std::vector<RowSink*>& sinks) {
    if (!admission.is_shared) {
        Execution execution(executor_, sources, admission.options);
        execution.finish(admission.plan.graph, sinks);
        return execution.doubts();
    }
    Script script(executor_, admission.plan.graph, sources);
    workshop_.combiner->run(script);
    script.deliver(sinks);
    return {};
}

void Workplace::make_room_for_header(std::size_t bytes) {
    if (has_large_header_ || !capacity_.is_large_header(bytes))
        return;
    give_up_memory();
    host_.wait_for(capacity_.host.total());
    has_large_header_ = true;
}

void Workplace::give_up_memory() {
    executor_.free_kept();
    return_freed_memory();
    device_.release();
    host_.release();
}

} // namespace clfilter
