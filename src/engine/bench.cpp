#include "engine/bench.hpp"

#include "base/random.hpp"
#include "base/stopwatch.hpp"
#include "engine/execution.hpp"

#include <algorithm>
#include <deque>

namespace clfilter {
namespace {

constexpr std::size_t fewest_runs = 5;
constexpr std::size_t most_runs = 101;

/// A plan with its whole input on the device.
class Resident {
public:
    Resident(Engine& engine, const Call& call, const BenchSubject& subject, const Image& image,
             const RunOptions& options)
        : executor_(engine, call, Queue::Timing::on), graph_(executor_.new_graph(options)),
          execution_(executor_, open(image, subject.files), options) {
        graph_.foretell(awaited_results(subject, image, options));
        const std::vector<Plane> sources = add_sources(graph_, image, subject.files);
        const Plane result = subject.plan(graph_, sources[0]);
        graph_.add_sink(result);
        schedule_ =
            make_schedule(graph_, options.strip_rows > 0 ? options.strip_rows : longest_side);
        schedule_.capacities[result.node] = result.height;
        for (const Plane& source : sources)
            schedule_.capacities[source.node] = source.height;
        execution_.prepare(graph_, schedule_);
        for (const Plane& source : sources)
            execution_.perform(graph_, std::array{Schedule::Task{source.node, {0, source.height}}});
        executor_.queue().take_timeline();
        std::erase_if(schedule_.tasks, [&](const Schedule::Task& task) {
            return task.node <= sources.back().node ||
                   std::holds_alternative<Sink>(graph_.nodes()[task.node].call);
        });
    }

    /// Its commands are summed up by pass and name.
    std::pair<double, std::vector<PassTime>> time() {
        std::vector<NodeId> nodes;
        for (const Schedule::Task& task : schedule_.tasks) {
            execution_.perform(graph_, {&task, 1});
            nodes.resize(executor_.queue().timed_commands(), task.node);
        }
        const Timeline timeline = executor_.queue().take_timeline();
        std::vector<PassTime> passes;
        std::map<std::tuple<NodeId, std::string, bool>, std::size_t> places;
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            const TimedCommand& command = timeline.commands[i];
            const auto [place, is_new] =
                places.try_emplace({nodes[i], command.name, command.is_users}, passes.size());
            PassTime& pass =
                is_new ? passes.emplace_back(PassTime{command}) : passes[place->second];
            if (pass.launches++ > 0) {
                pass.command.ms += command.ms;
                pass.command.bytes += command.bytes;
            }
        }
        return {timeline.ms, passes};
    }

    void review() {
        execution_.review();
        for (const Doubt& doubt : execution_.doubts())
            executor_.reporter().warning(doubt.text);
    }

private:
    static std::vector<Plane> add_sources(Graph& graph, const Image& image,
                                          const NamedImages& files) {
        std::vector<Plane> sources{graph.add_source(image.extent())};
        for (const auto& [path, other] : files)
            graph.name_file(path, sources.emplace_back(graph.add_source(other.extent())));
        return sources;
    }

    /// They are the same in each run, so a graph that is foretold them can be run again and again.
    std::vector<Bytes> awaited_results(const BenchSubject& subject, const Image& image,
                                       const RunOptions& options) {
        std::vector<Bytes> results;
        Execution execution(executor_, open(image, subject.files), options);
        Graph graph = executor_.new_graph(options, [&](const Graph& so_far, const Array& result) {
            return results.emplace_back(execution.evaluate(so_far, result));
        });
        subject.plan(graph, add_sources(graph, image, subject.files)[0]);
        return results;
    }

    std::vector<RowSource*> open(const Image& image, const NamedImages& files) {
        std::vector<RowSource*> sources{&images_.emplace_back(image.rows())};
        for (const auto& [path, other] : files)
            sources.push_back(&images_.emplace_back(other.rows()));
        return sources;
    }

    Executor executor_;
    Graph graph_;
    std::deque<MemorySource> images_;
    Execution execution_;
    Schedule schedule_;
};

class DriverCopy {
public:
    DriverCopy(const Context& context, const Extent& extent)
        : queue_(context, Queue::Timing::on), from_(context, extent.row_bytes() * extent.height),
          to_(context, from_.size()) {
        const Mapping bytes = queue_.map(from_, 0, from_.size(), Queue::Access::overwrite);
        Random(1).fill({bytes.get(), from_.size()});
    }

    double time() {
        queue_.copy(from_, to_, from_.size());
        return queue_.take_timeline().ms;
    }

private:
    Queue queue_;
    Buffer from_;
    Buffer to_;
};

using Run = std::pair<double, std::vector<PassTime>>;

/// The median and the spread of what `time_of` gives for each of `runs`.
template <typename Runs, typename TimeOf>
std::pair<double, double> summary(const Runs& runs, TimeOf time_of) {
    std::vector<double> times(runs.size());
    std::ranges::transform(runs, times.begin(), time_of);
    std::ranges::sort(times);
    const double median = times[times.size() / 2];
    return {median,
            median > 0 ? (times[times.size() * 3 / 4] - times[times.size() / 4]) / 2 / median : 0};
}

bool wants_more_runs(std::size_t runs, const Stopwatch& watch, double time_allowed_ms) {
    return runs < fewest_runs || (runs < most_runs && watch.ms() < time_allowed_ms);
}

BenchResult result_of(const std::vector<Run>& runs) {
    BenchResult result{.runs = static_cast<int>(runs.size()), .passes = runs[0].second};
    std::tie(result.kernel_ms, result.spread) = summary(runs, &Run::first);
    for (std::size_t i = 0; i < result.passes.size(); ++i)
        std::tie(result.passes[i].command.ms, result.passes[i].spread) =
            summary(runs, [i](const Run& run) { return run.second.at(i).command.ms; });
    result.user_kernel_ms = summary(runs, [](const Run& run) {
                                double ms = 0;
                                for (const PassTime& pass : run.second)
                                    ms += pass.command.is_users ? pass.command.ms : 0;
                                return ms;
                            }).first;
    return result;
}

} // namespace

std::vector<BenchResult> bench_launches(std::size_t count,
                                        const std::function<TimedCommand(std::size_t)>& time,
                                        double time_allowed_ms) {
    for (std::size_t i = 0; i < count; ++i)
        time(i);
    std::vector<std::vector<Run>> runs(count);
    for (const Stopwatch watch; wants_more_runs(runs[0].size(), watch, time_allowed_ms);) {
        for (std::size_t i = 0; i < count; ++i) {
            const TimedCommand command = time(i);
            runs[i].emplace_back(command.ms, std::vector<PassTime>{{command, 1}});
        }
    }
    std::vector<BenchResult> results(count);
    std::ranges::transform(runs, results.begin(), result_of);
    return results;
}

Image bench_noise(const Extent& extent, bool translucent) {
    Image image(extent);
    const PixelFormat format = extent.format;
    Random random(1);
    if (!format.is_float())
        random.fill(image.bytes());
    for (int y = 0; y < extent.height; ++y) {
        // From 0 to 1. Random bits would hold denormal numbers, which slow a CPU.
        auto* floats = reinterpret_cast<float*>(image.rows()[y].data());
        for (int i = 0; format.is_float() && i < extent.row_samples(); ++i)
            floats[i] = static_cast<float>(random.next() >> 40) * 0x1p-24F;
        for (int x = 0; format.has_alpha() && !translucent && x < extent.width; ++x)
            image.set_value(x, y, format.colours(), format.white());
    }
    return image;
}

std::vector<BenchResult> bench_plans(Engine& engine, const Call& call,
                                     const std::vector<BenchSubject>& subjects, const Image& image,
                                     const RunOptions& options, double time_allowed_ms) {
    std::deque<Resident> residents;
    for (const BenchSubject& subject : subjects)
        residents.emplace_back(engine, call, subject, image, options);
    Resident kernel_copy(engine, call, {&Graph::add_copy}, image, {});
    DriverCopy driver_copy(engine.context(), image.extent());

    // A GPU's cache holds tens of megabytes that the last turn wrote, and the next launch pays for
    // storing them. So there each timed run follows one of its own kind.
    const auto time = [&](auto& work) {
        if (engine.device().is_gpu())
            work.time();
        return work.time();
    };

    // All take turns, so that a change in the machine's load touches them alike.
    std::vector<std::vector<Run>> runs(subjects.size());
    std::array<std::vector<double>, 2> copies;
    const auto round = [&] {
        for (std::size_t i = 0; i < residents.size(); ++i)
            runs[i].push_back(time(residents[i]));
        copies[0].push_back(time(kernel_copy).first);
        copies[1].push_back(time(driver_copy));
    };
    round();
    for (Resident& resident : residents)
        resident.review();
    runs.assign(subjects.size(), {});
    copies = {};
    for (const Stopwatch watch; wants_more_runs(copies[0].size(), watch, time_allowed_ms);)
        round();

    std::vector<BenchResult> results;
    for (const std::vector<Run>& each : runs)
        results.emplace_back(result_of(each)).copy_ms = std::min(
            summary(copies[0], std::identity()).first, summary(copies[1], std::identity()).first);
    return results;
}

} // namespace clfilter
