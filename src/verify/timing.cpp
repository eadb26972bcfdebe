#include "verify/timing.hpp"

#include "user_kernel/run/plain_launch.hpp"
#include "verify/picture_match.hpp"
#include "verify/test_image.hpp"

#include <deque>

namespace clfilter {
namespace {

constexpr double time_for_a_variant_ms = 300;

/// The place of a chain's kernel among its passes. An earlier kernel may have the same name.
std::size_t pass_of(const BenchResult& result, const BoundChain& chain, std::size_t kernel) {
    const std::string& name = chain.kernels[kernel].kernel->entry.name;
    auto earlier = std::count_if(
        chain.kernels.begin(), chain.kernels.begin() + static_cast<std::ptrdiff_t>(kernel),
        [&](const Binding& each) { return each.kernel->entry.name == name; });
    for (std::size_t at = 0; at < result.passes.size(); ++at)
        if (const TimedCommand& command = result.passes[at].command;
            command.is_users && command.name == name && earlier-- == 0)
            return at;
    throw Error(Fault::kernel, "it is not launched on this picture");
}

/// A small picture whose sides no tile divides, and the one that is timed.
std::vector<Image> results_of(Executor& executor, const BoundChain& chain, std::size_t kernel,
                              const Image& picture, const RunOptions& run) {
    const Image small = make_kernel_test_image({211, 157, picture.format()}, Content::noise, 1);
    std::vector<std::string> made;
    for (const NamedArgument& other : chain.kernels[kernel].kernel->named)
        if (other.is_new)
            made.push_back("@" + other.name);
    std::vector<Image> results;
    for (const Image* input : {&small, &picture}) {
        if (input == &small &&
            (!chain.files.empty() || std::ranges::any_of(chain.kernels, [](const Binding& each) {
                return each.only_size.has_value();
            })))
            continue;
        results.push_back(executor.run(chain.plan, *input, run, chain.files));
        for (const std::string& name : made)
            results.push_back(executor.run(
                [&](Graph& graph, const Plane& in) {
                    chain.plan(graph, in);
                    return graph.unrounded(graph.picture(name), Unit::own);
                },
                *input, run, chain.files));
    }
    return results;
}

std::vector<BenchResult> time_launches(Executor& executor, const std::deque<BoundLaunch>& launches,
                                       double time_allowed_ms) {
    std::deque<StagedLaunch> staged;
    for (const BoundLaunch& bound : launches)
        staged.emplace_back(executor, bound.kernel().entry, bound.launch());
    const auto time = [&](std::size_t which) {
        const UserLaunch& launch = launches[which].launch();
        for (int index = 0; index < std::ssize(launch.arguments); ++index)
            if (launch.arguments[index].writable)
                staged[which].fill_argument(index, launch.arguments[index]);
        executor.queue().take_timeline();
        staged[which].run();
        if (const auto overrun = staged[which].overrun())
            throw Error(Fault::kernel, "{}",
                        describe(*overrun, launches[which].kernel().entry, launch));
        const auto commands = executor.queue().take_timeline().commands;
        return *std::ranges::find_if(commands, &TimedCommand::is_users);
    };
    return bench_launches(launches.size(), time, time_allowed_ms);
}

} // namespace

TimeLaunches::Reply TimeLaunches::serve(Runtime& runtime, const Call& call) const {
    Engine& engine = runtime.device(call).engine;
    Executor executor(engine, call, Queue::Timing::on);
    std::deque<BoundLaunch> bound;
    for (const auto& [source, launch] : launches)
        bound.emplace_back(executor, source, launch);
    return {engine.device().name, engine.shape(), time_launches(executor, bound, usual_bench_ms)};
}

Measurement MeasureLaunch::serve(Runtime& runtime, const Call& call) const {
    Executor executor(runtime.device(call).engine, call, Queue::Timing::on);
    std::deque<BoundLaunch> bound;
    const BuiltKernel& built =
        bound.emplace_back(executor, spelled.source, spelled.launch).kernel();
    Measurement found{.device = executor.engine().device().name,
                      .dimensions = built.required_group.empty()
                                        ? static_cast<int>(spelled.launch.global.size())
                                        : 0,
                      .has_own_group = built.usage.needs_groups && !built.usage.tile.empty()};
    const auto hush = call.reporter.hush(Chatter::trial);
    if (const auto wrong = mismatches_of(bound[0], run_checked(executor, bound[0])); !wrong.empty())
        found.mismatch = wrong.begin()->second;
    else
        found.time = time_launches(executor, bound, time_for_a_variant_ms)[0].passes[0];
    return found;
}

TimeChains::Reply TimeChains::serve(Runtime& runtime, const Call& call) const {
    Engine& engine = runtime.device(call).engine;
    std::vector<BenchSubject> subjects;
    for (const ChainRequest& chain : chains) {
        Executor binder(engine, call);
        BoundChain bound = chain.bind_in_memory(binder);
        subjects.push_back({std::move(bound.plan), std::move(bound.files)});
    }
    return {engine.device().name, run.shape.value_or(engine.shape()),
            bench_plans(engine, call, subjects, picture, run)};
}

Measurement MeasureKernel::serve(Runtime& runtime, const Call& call) const {
    Engine& engine = runtime.device(call).engine;
    Executor executor(engine, call);
    const BoundChain bound = chain.bind_in_memory(executor);
    const BuiltKernel& built = *bound.kernels.at(kernel).built;
    Measurement found{.device = engine.device().name,
                      .dimensions = built.required_group.empty() ? built.usage.dimensions : 0,
                      .has_own_group = built.usage.needs_groups && !built.usage.tile.empty()};
    const auto hush = call.reporter.hush(Chatter::trial);
    std::vector<Image> results = results_of(executor, bound, kernel, picture, run);
    executor.free_kept();
    if (expected.empty())
        found.results = std::exchange(results, {});
    for (std::size_t i = 0; i < results.size() && found.mismatch.empty(); ++i)
        found.mismatch =
            match_pictures(expected.at(i), std::move(results[i]), {tolerance}).cause.value_or("");
    if (!found.mismatch.empty())
        return found;
    const BenchResult timed = bench_plans(engine, call, {{bound.plan, bound.files}}, picture, run,
                                          time_for_a_variant_ms)[0];
    found.pass = pass_of(timed, bound, kernel);
    found.time = timed.passes[found.pass];
    return found;
}

} // namespace clfilter
