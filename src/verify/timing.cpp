#include "verify/timing.hpp"

#include "verify/picture_match.hpp"
#include "verify/test_image.hpp"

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

} // namespace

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
