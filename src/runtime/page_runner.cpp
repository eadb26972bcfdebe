#include "runtime/page_runner.hpp"

#include "base/sizes.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "device_codec/device_codec.hpp"
#include "runtime/held_rows.hpp"
#include "runtime/kept_coding.hpp"

#include <deque>

namespace clfilter {
namespace {

/// A decoder that needs more waits until the whole of the work is known to fit, since it cannot be
/// stopped while it fills that memory.
constexpr std::size_t largest_early_start = 256 * mebibyte;

/// Passes on rows that 1 bit a pixel can hold, and throws NotBilevel at any other.
class BilevelCheck : public RowSink {
public:
    BilevelCheck(RowSink& sink, PixelFormat format) : sink_(sink), format_(format) {
        if (format.has_alpha() || format.is_float())
            throw NotBilevel();
    }

    void write(ConstRows rows) override {
        const auto size = static_cast<std::size_t>(format_.pixel_bytes());
        for (int y = 0; y < rows.count; ++y)
            for (std::size_t at = 0; at < rows.row_bytes; ++at)
                if (const auto byte = rows[y][at];
                    (byte != 0 && byte != UINT8_MAX) || byte != rows[y][at - at % size])
                    throw NotBilevel();
        sink_.write(rows);
    }

private:
    RowSink& sink_;
    PixelFormat format_;
};

/// Counts the floats that a conversion within the chain cannot hold.
class RoundingCount : public RowSink {
public:
    RoundingCount(SideStreams::Rounding rounding, Clipping& clipping)
        : rounding_(rounding), clipping_(clipping) {}

    void write(ConstRows rows) override {
        rounded_.resize(rows.row_bytes);
        for (int y = 0; y < rows.count; ++y)
            write_numbers(
                {reinterpret_cast<const float*>(rows[y].data()), rows.row_bytes / sizeof(float)},
                rounding_.factor, scalar_for(rounding_.sample), rounded_.data(), clipping_);
    }

private:
    SideStreams::Rounding rounding_;
    Clipping& clipping_;
    Bytes rounded_;
};

/// 1 for a picture in black and white whose pixels are only moved, if `writer` can keep it so.
std::optional<int> moved_depth(const ImageWriter& writer, const Metadata& source,
                               const JobSettings& settings) {
    const bool stays = settings.stage.only_moves && settings.earlier_stages.empty() &&
                       source.bilevel && !source.codes && !writer.options().depth &&
                       writer.format().bilevel != FileFormat::Bilevel::never;
    return stays ? std::optional(1) : std::nullopt;
}

} // namespace

PageExecutor& PageRunner::executor() {
    return executor_ ? *executor_ : executor_.emplace(job_.resources.get(), job_.call);
}

void PageRunner::give_up_memory(bool trims) {
    spent_.reset();
    if (executor_)
        executor_->memory().give_up(trims);
}

void PageRunner::run(ImageReader& reader, Outputs& outputs, FileOutcome& outcome,
                     const PageOptions& options) {
    outputs.check_losses(reader.file().name());
    if (reader.band() && !settings_.stage.picks_bands)
        reader.choose_band(run_bands(reader, outputs) ? std::optional(0) : std::nullopt);
    run_chain(reader, outputs, outcome, options);
    outcome.device = executor().resources().engine.device().name;
}

void PageRunner::copy(ImageReader& reader, Outputs& outputs, FileOutcome& outcome) {
    const Outputs::File main = outputs.main();
    main.report.withdraw(reader.metadata().losses);
    reader.copy_to(main.writer.file(), settings_.write,
                   [&] { executor().admit_on_host(reader, reader.copy_memory(settings_.write)); });
    outcome.device = executor().resources().engine.device().name;
    job_.call.reporter.detail(fmt::format("{}: its coded picture is copied", reader.file().name()));
}

std::vector<StackStatistics::Part> PageRunner::survey(ImageReader& reader, Outputs& none) {
    std::vector<StackStatistics::Part> parts;
    // As in `run_bands`, false if the chain turns out to give more than one channel.
    const auto measure = [&] {
        PageExecutor::Admission admission = executor().admit(reader, reader, none, settings_, {});
        if (!admission.plan.side.measured)
            return admission.plan.result.format.channels == 1;
        std::optional<ReadAhead> ahead;
        run_graph(admission, reader, ahead, none.main().writer, {}, none.main().report);
        parts.push_back(*admission.plan.side.measured);
        return true;
    };
    if (reader.band() && !settings_.stage.picks_bands) {
        bool stays_grey = true;
        for (int band = 1; stays_grey && band <= reader.metadata().bands; ++band) {
            reader.choose_band(band);
            stays_grey = measure();
        }
        reader.choose_band(stays_grey ? std::optional(0) : std::nullopt);
    }
    measure();
    return parts;
}

bool PageRunner::run_bands(ImageReader& reader, Outputs& outputs) {
    const int count = reader.metadata().bands;
    for (int band = 1; band <= count; ++band) {
        reader.choose_band(band);
        PageExecutor::Admission admission =
            executor().admit(reader, reader, outputs, settings_, {});
        const PagePlan& plan = admission.plan;
        if (plan.result.format.channels > 1)
            return false;
        const auto sink_for = [](ImageWriter& writer, const Plane& plane) {
            writer.bands().add(plane);
            return &writer.bands();
        };
        std::vector<RowSink*> saved;
        for (const Plane& plane : plan.side.saved())
            saved.push_back(sink_for(outputs.saved(saved.size()).writer, plane));
        std::optional<ReadAhead> ahead;
        run_graph(admission, reader, ahead, *sink_for(outputs.main().writer, plan.result), saved,
                  outputs.main().report);
    }
    return true;
}

void PageRunner::report_plan(const PagePlan& plan, const ImageReader& reader,
                             Outputs& outputs) const {
    FileReport& report = outputs.main().report;
    for (const std::string& warning : plan.side.warnings)
        report.warning(fmt::format("{}: {}", reader.file().name(), warning));
    if (settings_.stage.picks_colours && reader.metadata().bands > 0 &&
        reader.extent().format.colours() == 1)
        report.warning(
            fmt::format("{}: its {} bands are no colours, so r, g and b all mean the first",
                        reader.file().name(), reader.metadata().bands + 1));
    if (settings_.write.depth || std::ranges::none_of(plan.graph.nodes(), &Pass::loses_bits))
        return;
    report.warning(fmt::format("your kernel has 8 bits a sample: {} are rounded",
                               reader.extent().format.is_float() ? "floats" : "16-bit values"));
    if (outputs.replacement && reader.extent().format.bits() > 8)
        report.loss({.what = reader.extent().format.is_float()
                                 ? "the precision of its floats"
                                 : "the lower 8 of its 16 bits a sample"});
}

std::vector<RowSink*> PageRunner::begin_pages(const PagePlan& plan, const ImageReader& reader,
                                              Outputs& outputs, std::optional<int> depth) const {
    const Outputs::File main = outputs.main();
    report_plan(plan, reader, outputs);
    const auto begin_page = [&](ImageWriter& writer, const Plane& plane, std::optional<int> bits) {
        Metadata metadata = metadata_for(plan.graph, plane, reader.metadata(), outputs,
                                         settings_.stage.picks_bands);
        metadata.joining = outputs.joining;
        writer.begin_page(plane, metadata, bits);
    };
    begin_page(main.writer, plan.result, depth);
    if (outputs.replacement)
        report_unkept_coding(reader, settings_.write, main.report);
    outputs.check_losses(reader.file().name());
    std::vector<RowSink*> saved;
    for (const Plane& plane : plan.side.saved()) {
        ImageWriter& writer = outputs.saved(saved.size()).writer;
        begin_page(writer, plane, moved_depth(writer, reader.metadata(), settings_));
        saved.push_back(&writer);
    }
    return saved;
}

void PageRunner::run_chain(ImageReader& reader, Outputs& outputs, FileOutcome& outcome,
                           const PageOptions& options) {
    const Stopwatch watch;
    spent_.reset();
    const Outputs::File main = outputs.main();

    std::optional<ReadAhead> decoder;
    Coders wanted;
    if (settings_.codec != Site::host && device_decoder_for(reader))
        wanted.decoder = executor().resources().codec;
    if (settings_.overlap && wanted.decoder == Site::host &&
        reader.memory() <= std::min(largest_early_start, settings_.read.limits.memory / 2))
        decoder.emplace(reader, reader.extent());

    const Site codec = executor().resources().codec;
    const double waited_ms = watch.ms();
    // What may stay in black and white is checked and packed by the host.
    wanted.encoder = reader.metadata().bilevel ? Site::host : codec;
    const auto admit = [&] {
        return executor().admit(reader, decoder ? *decoder : static_cast<RowSource&>(reader),
                                outputs, settings_, wanted);
    };
    const auto admit_for_host = [&](const NeedsHost& refusal) {
        job_.call.reporter.detail(
            fmt::format("{}: the host decodes it, as {}", reader.file().name(), refusal.what()));
        wanted.decoder = Site::host;
        return admit();
    };
    PageExecutor::Admission admission = [&] {
        try {
            return admit();
        } catch (const NeedsHost& refusal) {
            return admit_for_host(refusal);
        }
    }();
    const Plane result = admission.plan.result;

    // Whether a chain keeps black and white shows only in its result, so this is an attempt.
    const bool bilevel = options.may_stay_bilevel && reader.metadata().bilevel &&
                         !reader.metadata().codes &&
                         main.writer.format().bilevel != FileFormat::Bilevel::never;
    const std::optional<int> depth =
        bilevel ? std::optional(1) : moved_depth(main.writer, reader.metadata(), settings_);
    std::optional<BilevelCheck> check;
    RowSink& sink =
        bilevel ? check.emplace(main.writer, result.format) : static_cast<RowSink&>(main.writer);

    std::string stages;
    const auto run_into = [&](RowSink& own, const std::vector<RowSink*>& saved) {
        try {
            stages = run_graph(admission, reader, decoder, own, saved, main.report);
        } catch (const NeedsHost& refusal) {
            admission = admit_for_host(refusal);
            stages = run_graph(admission, reader, decoder, own, saved, main.report);
        }
    };
    const std::vector<Plane> saved = admission.plan.side.saved();
    if (!options.turn || options.turn->has_come()) {
        run_into(sink, begin_pages(admission.plan, reader, outputs, depth));
    } else {
        const std::size_t most_held = early_job_bytes / (saved.size() + 1);
        HeldRows held(main.writer.file(), result, most_held);
        std::deque<HeldRows> held_saved;
        std::vector<RowSink*> sinks(saved.size());
        for (std::size_t i = 0; i < saved.size(); ++i)
            sinks[i] = &held_saved.emplace_back(main.writer.file(), saved[i], most_held);
        run_into(held, sinks);
        admission.pictures.clear();
        options.turn->wait();
        sinks = begin_pages(admission.plan, reader, outputs, depth);
        held.pour_into(sink);
        for (std::size_t i = 0; i < saved.size(); ++i)
            held_saved[i].pour_into(*sinks[i]);
    }
    main.report.count(main.writer.end_page());
    for (std::size_t i = 0; i < saved.size(); ++i)
        outputs.saved(i).report.count(outputs.saved(i).writer.end_page());
    outcome.coders = admission.plan.coders;

    const Shrinking& shrunk = reader.shrinking();
    const std::string by =
        shrunk.factor > 1 ? fmt::format(", decoded at 1/{},", shrunk.factor) : "";
    if (settings_.overlap)
        stages.insert(0, fmt::format("; side by side: start-up {:.0f} ms", waited_ms));
    job_.call.reporter.detail(fmt::format(
        "{}: {}{} to {} in {:.0f} ms, {}{}", reader.file().name(), shrunk.whole.name(), by,
        result.name(), watch.ms(),
        admission.is_shared ? "whole"
                            : "in strips of " + counted(admission.options.strip_rows, "row"),
        stages));
    if (options.turn)
        spent_.emplace(std::move(admission.plan.graph));
}

std::string PageRunner::run_graph(PageExecutor::Admission& admission, ImageReader& reader,
                                  std::optional<ReadAhead>& ahead, RowSink& sink,
                                  const std::vector<RowSink*>& saved, FileReport& report) {
    const PagePlan& plan = admission.plan;
    std::vector<RowSource*> sources;
    if (settings_.overlap && plan.coders.decoder == Site::host && !ahead && !admission.begun)
        ahead.emplace(reader, reader.extent());
    if (plan.coders.decoder == Site::host)
        sources.push_back(ahead ? &*ahead : static_cast<RowSource*>(&reader));

    std::vector<RowSink*> sinks;
    sinks.reserve(plan.side.sinks.size() + 1);
    Clipping clipping;
    std::deque<RoundingCount> counts;
    auto next_saved = saved.begin();
    const auto connect = [&](const Outlet& outlet, RowSink* to) {
        if (outlet)
            *outlet = to;
        else
            sinks.push_back(to);
    };
    for (const SideStreams::Sink& side : plan.side.sinks)
        connect(side.outlet,
                side.rounding ? &counts.emplace_back(*side.rounding, clipping) : *next_saved++);
    std::optional<WriteBehind> behind;
    const bool overlaps =
        settings_.overlap && !plan.outlet && admission.options.strip_rows < plan.result.height;
    if (!plan.side.measured)
        connect(plan.outlet, overlaps ? &behind.emplace(sink, plan.result) : &sink);

    for (const Doubt& doubt : executor().run(admission, sources, sinks))
        report.warning(fmt::format("{}: {}", reader.file().name(), doubt.text));
    if (behind)
        behind->finish();
    if (plan.side.measured) // The last pass tells the rest.
        return "";
    report.count(clipping);
    for (const auto& [stored, level] : plan.side.doubted_levels)
        report.doubt_level(stored, level, reader.highest());
    for (const std::string& note : *plan.side.notes)
        job_.call.reporter.detail(fmt::format("{}: {}", reader.file().name(), note));

    const auto stage = [](const char* name, Site site, const auto& thread) {
        return site == Site::device ? fmt::format(", {} on the device", name)
               : thread             ? fmt::format(", {} {:.0f} ms", name, thread->busy_ms())
                                    : "";
    };
    return stage("decoding", plan.coders.decoder, ahead) +
           stage("encoding", plan.coders.encoder, behind);
}

} // namespace clfilter
