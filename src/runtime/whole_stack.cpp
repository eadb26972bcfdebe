#include "runtime/whole_stack.hpp"

#include "base/controls.hpp"
#include "codec/memory.hpp"
#include "runtime/projector.hpp"

namespace clfilter {
namespace {

/// Whether a filter of the stage may take its statistics over several of these pages.
bool pools(const Stage& stage, const Stack& stack) {
    return (stage.must_pool && stack.pages() > 1) ||
           (stage.may_pool &&
            std::ranges::any_of(stack.parts, std::bind_front(&Stack::pools_along, &stack)));
}

bool must_pool(const JobSettings& settings) {
    return settings.stage.must_pool ||
           std::ranges::any_of(settings.earlier_stages, &Stage::must_pool);
}

/// One stage of a chain, over the pages of one file.
class StageWork {
public:
    StageWork(const RunningJob& job, const Stage& stage, const FileFormat& format,
              PageReaders& readers, FileReport& report)
        : settings_(job.settings), job_{job.runtime,   job.call, settings_,   job.files_done,
                                        job.resources, nullptr,  job.is_batch},
          readers_(readers), report_(report) {
        settings_.stage = stage;
        settings_.savings.clear();
        settings_.write = {.threads = settings_.write.threads};
        settings_.run.rules.keeps_floats =
            ImageWriter::purpose_of(format, job.settings.write) != ImageWriter::Purpose::viewing;
    }

    void take_statistics() {
        if (!pools(settings_.stage, readers_.first().stack()))
            return;
        const auto statistics = std::make_shared<StackStatistics>(readers_.first());
        readers_.set_statistics(statistics);
        const auto add_page = [&](PageThread& thread, ImageReader& reader) {
            statistics->expect_alike(reader);
            Outputs none(reader.file().name(), memory_format(), settings_, report_);
            const auto parts = thread.pages().survey(reader, none);
            thread.wait_for_turn();
            for (const StackStatistics::Part& part : parts)
                statistics->add(part);
            return !parts.empty();
        };
        do
            for_each_page(std::identity(), add_page);
        while (statistics->end_pass());
    }

    /// Gives the reader of the results, which has these `options`.
    std::unique_ptr<ImageReader> project(const Projection& projection, const ReadOptions& options) {
        const ImageReader& input = readers_.first();
        const std::string name = input.file().name();
        const FileFormat& format = input.format();
        Stack stack = input.stack();
        const std::size_t part =
            projected_part(stack, projection, name).value_or(stack.parts.size());
        if (part == stack.parts.size()) // A lone page is all that lies along a further axis.
            stack.parts.emplace_back();
        Projector projector(name, stack, part, projection.method, options.limits);
        settings_.write.sink = &projector;
        Outputs outputs(name, memory_format(), settings_, report_, stack.pages());
        const int depth = stack.parts[part].size();
        if (depth == 1)
            report_.warning(name + ": project has nothing to merge: one page lies along its axis");
        FileOutcome unused;
        take_statistics();
        for_each_page([&](int k) { return stack.page_along(part, k / depth, k % depth); },
                      [&](PageThread& thread, ImageReader& reader) {
                          thread.append(reader, outputs, unused);
                          return true;
                      });
        return std::make_unique<ImageReader>(name, format, projector.results(), options, report_);
    }

private:
    /// It stops if `use` gives false for the first page, which runs alone.
    void for_each_page(const std::function<int(int)>& page_at,
                       const std::function<bool(PageThread&, ImageReader&)>& use) {
        readers_.begin_pass();
        int taken = 0;
        bool goes_on = true;
        const auto next = [&](const auto& /*while_waiting*/) -> PageTask {
            if (taken == readers_.pages() || !goes_on)
                return {};
            return [&, page = page_at(taken++)](PageThread& thread) {
                readers_.read(page, thread, [&](ImageReader& reader) {
                    if (!use(thread, reader) && page == 0)
                        goes_on = false;
                });
            };
        };
        PageThread(job_).run_in_order(next, !job_.is_batch);
    }

    JobSettings settings_;
    RunningJob job_;
    PageReaders& readers_;
    FileReport& report_;
};

} // namespace

Stack result_stack(const JobSettings& settings, const ImageReader& reader) {
    Stack stack = reader.stack();
    for (const Stage& stage : settings.earlier_stages)
        if (const auto part = projected_part(stack, stage.projection.value(), reader.file().name()))
            stack = stack.merged(*part);
    return stack;
}

std::shared_ptr<PageReaders> ready_pages(const RunningJob& job, std::unique_ptr<ImageReader> first,
                                         const FileFormat& format, FileReport& report,
                                         const std::function<void()>& before_work) {
    const JobSettings& settings = job.settings;
    const std::vector<Stage>& earlier = settings.earlier_stages;
    const std::string& elsewhere = first->stack().elsewhere;
    if (const std::size_t axis = elsewhere.find_first_of("zt");
        axis != std::string::npos &&
        (settings.stage.may_pool || std::ranges::any_of(earlier, &Stage::may_pool)) &&
        !must_pool(settings))
        throw Error(
            Fault::file, About{first->file().name()},
            "its axis {} goes on in the other files of its set, which statistics cannot cover",
            elsewhere[axis])
            .with_hint(
                "give the filter over=stack for this file alone, or first make one stack with {}",
                Control::join);
    if (earlier.empty() && !pools(settings.stage, first->stack()))
        return std::make_shared<PageReaders>(std::move(first), report);
    before_work();
    ReadOptions options{.limits = {first->options().limits.pixels, first->options().limits.memory},
                        .identity = first->options().identity};
    auto readers = std::make_shared<PageReaders>(std::move(first), report);
    for (std::size_t i = 0; i < earlier.size(); ++i) {
        const bool is_last = i + 1 == earlier.size();
        const Stage& next = is_last ? settings.stage : earlier[i + 1];
        options.bands_apart = settings.reads_bands_apart(next, &format);
        options.finds_highest = next.compares_levels;
        auto results = StageWork(job, earlier[i], format, *readers, report)
                           .project(earlier[i].projection.value(), options);
        readers = std::make_shared<PageReaders>(std::move(results), report);
    }
    StageWork(job, settings.stage, format, *readers, report).take_statistics();
    return readers;
}

void expect_no_stack_of_files(const JobSettings& settings, const ImageReader& reader) {
    if (must_pool(settings) || (!settings.earlier_stages.empty() && reader.pages() == 1))
        throw Error(Fault::usage, "{} covers the pages of one file, and not several files",
                    must_pool(settings) ? "over=stack" : "project")
            .with_hint("first make one stack of them with {}", Control::join);
}

} // namespace clfilter
