#include "runtime/whole_stack.hpp"

#include "base/controls.hpp"
#include "codec/memory.hpp"
#include "runtime/projector.hpp"

namespace clfilter {
namespace {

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
        if (!settings_.stage.may_pool || readers_.pages() == 1)
            return;
        const auto statistics = std::make_shared<StackStatistics>(readers_.first());
        readers_.set_statistics(statistics);
        const Survey survey =
            survey_of(job_.resources.get(), settings_, readers_.first(), *statistics);
        for (std::size_t pass = 0; pass < survey.passes; ++pass) {
            for_each_page(std::identity(), [&](PageThread& thread, ImageReader& reader) {
                statistics->expect_alike(reader);
                Outputs none(reader.file().name(), memory_format(), settings_, report_);
                const auto parts = thread.pages().survey(reader, none, survey.colours_bands);
                thread.wait_for_turn();
                for (const StackStatistics::Part& part : parts)
                    statistics->add(part);
            });
            statistics->end_pass();
        }
    }

    /// Gives the reader of the results, which has these `options`.
    std::unique_ptr<ImageReader> project(const Projection& projection, const ReadOptions& options) {
        const ImageReader& input = readers_.first();
        const std::string name = input.file().name();
        const FileFormat& format = input.format();
        Stack stack = input.stack();
        if (stack.pages() == 1)
            report_.warning(name + ": it has one page, so project has nothing to merge");
        const std::size_t part =
            projected_part(stack, projection, name).value_or(stack.parts.size());
        if (part == stack.parts.size()) // A lone page is all that lies along a further axis.
            stack.parts.emplace_back();
        Projector projector(name, stack, part, projection.method, options.limits);
        settings_.write.sink = &projector;
        Outputs outputs(name, memory_format(), settings_, report_, stack.pages());
        const int depth = stack.parts[part].size();
        FileOutcome unused;
        take_statistics();
        for_each_page([&](int k) { return stack.page_along(part, k / depth, k % depth); },
                      [&](PageThread& thread, ImageReader& reader) {
                          thread.append(reader, outputs, unused);
                      });
        return std::make_unique<ImageReader>(name, format, projector.results(), options, report_);
    }

private:
    void for_each_page(const std::function<int(int)>& page_at,
                       const std::function<void(PageThread&, ImageReader&)>& use) {
        readers_.begin_pass();
        int taken = 0;
        const auto next = [&](const auto& /*while_waiting*/) -> PageTask {
            if (taken == readers_.pages())
                return {};
            return [&, page = page_at(taken++)](PageThread& thread) {
                readers_.read(page, thread, [&](ImageReader& reader) { use(thread, reader); });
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
    if (earlier.empty() && (!settings.stage.may_pool || first->pages() == 1))
        return std::make_shared<PageReaders>(std::move(first), report);
    before_work();
    ReadOptions options{.limits = {first->options().limits.pixels, first->options().limits.memory}};
    auto readers = std::make_shared<PageReaders>(std::move(first), report);
    for (std::size_t i = 0; i < earlier.size(); ++i) {
        const bool is_last = i + 1 == earlier.size();
        options.bands_apart =
            settings.reads_bands_apart(is_last ? settings.stage : earlier[i + 1], &format);
        auto results = StageWork(job, earlier[i], format, *readers, report)
                           .project(earlier[i].projection.value(), options);
        readers = std::make_shared<PageReaders>(std::move(results), report);
    }
    StageWork(job, settings.stage, format, *readers, report).take_statistics();
    return readers;
}

void expect_no_stack_of_files(const JobSettings& settings, const ImageReader& reader) {
    const bool must_pool =
        settings.stage.must_pool || std::ranges::any_of(settings.earlier_stages, &Stage::must_pool);
    if (must_pool || (!settings.earlier_stages.empty() && reader.pages() == 1))
        throw Error(Fault::usage, "{} covers the pages of one file, and not several files",
                    must_pool ? "over=stack" : "project")
            .with_hint("first make one stack of them with {}", Control::join);
}

} // namespace clfilter
