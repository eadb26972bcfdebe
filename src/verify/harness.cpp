#include "verify/harness.hpp"

#include "engine/shared/lane.hpp"
#include "verify/judge.hpp"
#include "verify/label_cases.hpp"
#include "verify/missing_cases.hpp"

#include <deque>

namespace clfilter {

void Verdict::add(Failure failure) {
    if (failures.size() >= failures_shown)
        failure.pictures.reset();
    failures.push_back(std::move(failure));
}

std::optional<Failure> run_case(Executor& executor, const std::shared_ptr<const Filter>& filter,
                                const Case& given) {
    if (given.has_labels)
        return run_label_case(executor, filter, given);
    const Step step = parse_step(filter, given.settings);
    Image input = make_test_image(given.extent, given.content, given.seed);
    if (Random random(given.seed); filter->draw_for_test)
        filter->draw_for_test(input, random);
    NamedImages named = named_images(step, given, input);
    Case test = given;
    test.run.rules.named = &named;
    std::optional<StepWithHoles> holed;
    if (test.has_missing)
        holed.emplace(step, input, named, test);
    const Step& tried = holed ? *holed : step;
    const Image expected = tried.reference(input, test.run.rules);
    try {
        const Image actual = executor.run(tried.plan, input, test.run);
        if (auto cause = holed ? holed->judge(test, input, expected, actual)
                               : judge(step, test, input, expected, actual))
            return Failure{given, *cause, Pictures{input, expected, actual}};
        return std::nullopt;
    } catch (const Error& error) {
        return Failure{given, error.what()};
    }
}

std::vector<Failure> run_together(Executor& executor, const std::shared_ptr<const Filter>& filter,
                                  std::span<const Case> cases) {
    std::vector<const Case*> members;
    std::deque<Pictures> pictures;
    std::deque<Graph> graphs;
    std::deque<Script> scripts;
    std::vector<Script*> company;
    std::vector<Failure> failures;
    try {
        for (const Case& test : cases) {
            const Step step = parse_step(filter, test.settings);
            if (!step.links.pictures.empty())
                continue;
            const Plan& plan = step.plan;
            Graph& graph = graphs.emplace_back(executor.new_graph(test.run));
            graph.add_sink(plan(graph, graph.add_source(test.extent)));
            if (!script_layout(graph))
                continue;
            const Image input = make_test_image(test.extent, test.content, test.seed);
            const Image alone = executor.run(plan, input, test.run);
            MemorySource source(input.rows());
            company.push_back(
                &scripts.emplace_back(executor, graph, std::vector<RowSource*>{&source}));
            pictures.push_back({input, alone, Image(alone.extent())});
            members.push_back(&test);
        }
        if (!company.empty())
            Lane(executor.engine(), executor.call(), 0).run(company);
    } catch (const Error& error) {
        return {{cases.front(), std::string("in shared launches: ") + error.what()}};
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
        MemorySink sink(pictures[i].actual.rows());
        scripts[i].deliver({&sink});
        if (const auto cause = mismatch(pictures[i].expected, pictures[i].actual, 0))
            failures.push_back({*members[i], "in shared launches: " + *cause, pictures[i]});
    }
    return failures;
}

Verdict verify_filter(Executor& executor, const std::shared_ptr<const Filter>& filter,
                      const Sweep& sweep) {
    Verdict verdict{filter->name};
    std::vector<Case> like_jpegs;
    for (const Case& test : make_cases(*filter, sweep)) {
        ++verdict.cases;
        if (auto failure = run_case(executor, filter, test))
            verdict.add(std::move(*failure));
        else if (sweep.full && !test.has_missing && !test.has_labels &&
                 test.run.shape == executor.engine().shape() &&
                 test.extent.format.sample == Sample::u8 && !test.extent.format.has_alpha())
            like_jpegs.push_back(test);
    }
    for (Failure& failure : run_together(executor, filter, like_jpegs))
        verdict.add(std::move(failure));
    return verdict;
}

} // namespace clfilter
