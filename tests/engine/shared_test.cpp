#include "engine/shared/combiner.hpp"
#include "engine/shared/entry_point.hpp"
#include "filters/catalog.hpp"
#include "source/sanitize.hpp"
#include "support/check.hpp"
#include "support/device.hpp"
#include "verify/harness.hpp"

#include <deque>
#include <filesystem>
#include <thread>

namespace clfilter::test {
namespace {

Plan plan_for(const std::vector<std::string>& filters) {
    Chain chain;
    for (const std::string& filter : filters)
        chain.push_back(parse_step(filter).plan);
    return plan_of(chain);
}

/// A picture on its way through a script.
struct Passenger {
    Image input;
    Graph graph;
    Image result;
    std::optional<Script> script;

    Passenger(Executor& executor, const std::vector<std::string>& filters, const Extent& extent,
              const RunOptions& options = {})
        : input(make_test_image(extent, Content::noise, extent.width)),
          graph(executor.new_graph(options)) {
        const Plane plane = plan_for(filters)(graph, graph.add_source(extent));
        graph.add_sink(plane);
        result = Image(plane);
        MemorySource source(input.rows());
        script.emplace(executor, graph, std::vector<RowSource*>{&source});
    }

    const Image& delivered() {
        MemorySink sink(result.rows());
        script.value().deliver({&sink});
        return result;
    }
};

TEST_CASE("pictures of mixed sizes share launches and stay as they are alone") {
    Device device;
    const std::vector<std::string> chain{"invert", "laplacian"};
    const RunOptions options{{Border::zero}};
    Lane lane(device.engine, device.reporter, 0);
    Random random(3);
    // The later turns find what the earlier ones left in the lane.
    for (int turn = 0; turn < 3; ++turn) {
        std::deque<Passenger> passengers;
        std::vector<Script*> scripts;
        for (int k = 0; k < 9; ++k) {
            const Extent extent{random.between(1, 300), random.between(1, 90), {3, Sample::u8}};
            scripts.push_back(
                &passengers.emplace_back(device.executor, chain, extent, options).script.value());
        }
        // Each pass, the margins of the first, and its row of zeros.
        CHECK(lane.run(scripts) == 4);
        for (Passenger& passenger : passengers)
            CHECK(passenger.delivered() == run_references(chain, passenger.input, options.rules));
    }
}

TEST_CASE("scripts that differ in one pass share the others") {
    Device device;
    const Extent extent{50, 40, {3, Sample::u8}};
    Passenger plain(device.executor, {"laplacian"}, extent);
    Passenger inverted(device.executor, {"invert", "laplacian"}, extent);
    CHECK(Lane(device.engine, device.reporter, 0)
              .run(std::array{&plain.script.value(), &inverted.script.value()}) == 3);
    CHECK(plain.delivered() == run_references({"laplacian"}, plain.input));
    CHECK(inverted.delivered() == run_references({"invert", "laplacian"}, inverted.input));
}

TEST_CASE("pictures larger than a lane's pinned memory pass through it in parts") {
    Device device;
    Passenger first(device.executor, {"laplacian"}, {1500, 1301, {3, Sample::u8}});
    Passenger second(device.executor, {"laplacian"}, {1201, 1400, {3, Sample::u8}});
    REQUIRE(first.input.bytes().size() + second.input.bytes().size() > Lane::usual_window);
    Lane(device.engine, device.reporter, 0)
        .run(std::array{&first.script.value(), &second.script.value()});
    CHECK(first.delivered() == device.run({"laplacian"}, first.input));
    CHECK(second.delivered() == device.run({"laplacian"}, second.input));
}

TEST_CASE("results stay as they are while their lane runs others, and after it has closed") {
    Device device;
    const std::vector<std::string> chain{"laplacian"};
    std::deque<Passenger> passengers;
    for (int lanes = 0; lanes < 2; ++lanes) {
        Lane lane(device.engine, device.reporter, 0);
        for (int run = 0; run < 3; ++run) {
            // They are enough to be gathered, and to be lent the pinned memory.
            const Mapping window = Lane::take_window(device.engine, Lane::usual_window);
            std::size_t loaded = 0;
            std::vector<Script*> scripts;
            for (int i = 0; i < 5; ++i) {
                const Extent extent{
                    200 + static_cast<int>(passengers.size()), 150, {3, Sample::u8}};
                scripts.push_back(
                    &passengers.emplace_back(device.executor, chain, extent).script.value());
                scripts.back()->copy_uploads_to(window.get() + loaded);
                loaded += scripts.back()->layout().uploaded;
            }
            // Between two such runs, one takes a window for itself.
            lane.run(scripts, run == 1 ? nullptr : window);
            CHECK((scripts[0]->downloads()[0].holder == window) == (run != 1));
        }
    }
    for (Passenger& passenger : passengers)
        CHECK(passenger.delivered() == run_references(chain, passenger.input));
}

TEST_CASE("a kernel that divides its rows evenly shares launches only at its own height") {
    Device device;
    const auto box = find_filter("box");
    const auto cases = make_cases(*box, {.settings = "9",
                                         .format = PixelFormat{1, Sample::u8},
                                         .shape = device.engine.shape(),
                                         .border = Border::clamp});
    REQUIRE(cases.size() > 20);
    CHECK(run_together(device.executor, box, cases).empty());
}

TEST_CASE("work on the host between kernels cannot be a script") {
    const Extent extent{50, 40, {3, Sample::u8}};
    CHECK(script_layout(graph_of(plan_for({"gaussian:2"}), extent, Shape::gpu)));
    CHECK(!script_layout(graph_of(plan_for({"equalize"}), extent, Shape::gpu)));
}

TEST_CASE("each thread gets its own picture back from a combiner") {
    Device device;
    constexpr int threads = 7;
    constexpr int turns = 12;
    // A lane has room for only a few at a time.
    Combiner combiner(device.engine, device.reporter, {2, 200'000});
    std::atomic<int> right = 0;
    {
        std::vector<std::jthread> workers(threads);
        for (int k = 0; k < threads; ++k) {
            workers[k] = std::jthread([&, k] {
                Executor executor(device.engine, device.reporter);
                for (int turn = 0; turn < turns; ++turn) {
                    Passenger own(executor, {"laplacian"}, {1 + 9 * k + turn, 30, {3, Sample::u8}});
                    combiner.run(own.script.value());
                    right += own.delivered() == run_references({"laplacian"}, own.input) ? 1 : 0;
                    if (turn == k)
                        combiner.close_idle_lanes();
                }
            });
        }
    }
    CHECK(right == threads * turns);
    CHECK(combiner.tally().scripts == threads * turns);
}

TEST_CASE("simulated shared launches" * doctest::test_suite("oclgrind")) {
    Device device(builtin_kernels(), Device::Cache::off);
    const auto gaussian = find_filter("gaussian");
    const auto cases = make_cases(*gaussian, {.settings = "2.9",
                                              .format = PixelFormat{3, Sample::u8},
                                              .shape = Shape::gpu,
                                              .most_pixels = 600});
    CHECK(run_together(device.executor, gaussian, std::span(cases).first(6)).empty());
}

TEST_CASE("a shared entry point follows the signature and not its spelling") {
    const SourceTree tree{{"k.cl", "// kernel void k(int wrong) {\n"
                                   "__kernel void\nk(global int *out, // first, {\n"
                                   "  float /* a, b */ gain)\n/* { */ {\n  *out = gain;\n}\n"}};
    ProgramText program = load_program_text("k.cl", {.tree = &tree});
    add_shared_entry_point(program, "k");
    Device device;
    const auto kernels = device.executor.user_program("k.cl", program.text, "").kernels();
    REQUIRE(kernels.size() == 2);
    CHECK(std::ranges::find(kernels, "k", &Signature::name)->parameters.size() == 2);
    CHECK_HAS(program.text, "float gain = *(global const float*)shared_call");
}

TEST_CASE("the sanitizer would change nothing in a built-in kernel") {
    const SourceTree& tree = builtin_kernels();
    for (const auto& [path, text] : tree) {
        const std::string name = path;
        CAPTURE(name);
        const SourceFile read =
            load_program_text(path, {.include_folders = {""}, .tree = &tree, .is_plain = true})
                .files.at(0);
        const SourceFile sanitized = sanitize(path, text);
        const auto fields = [](const SourceLine& line) {
            return std::tie(line.original, line.ascii, line.code, line.origins, line.continues);
        };
        CHECK(std::ranges::equal(read.lines, sanitized.lines, {}, fields, fields));
        CHECK(sanitized.diagnostics.empty());
    }
}

TEST_CASE("every built-in kernel can have a shared entry point") {
    int kernels = 0;
    for (const auto& [path, text] : builtin_kernels()) {
        // Those that keep a tally serve users' kernels, which share no launch.
        if (text.find("\nkernel ") == std::string_view::npos ||
            text.find("engine/raise_flag.cl") != std::string_view::npos)
            continue;
        const std::string name = std::filesystem::path(path).stem();
        CAPTURE(name);
        ProgramText program =
            load_program_text(path, {.include_folders = {""}, .tree = &builtin_kernels()});
        const std::string plain = program.text;
        add_shared_entry_point(program, name);
        CHECK_HAS(program.text, ") {} kernel void " + shared_name(name) + "(");
        CHECK(std::ranges::count(program.text, '\n') == std::ranges::count(plain, '\n'));
        // A directive among the parameters would go unseen.
        const std::size_t begin = text.find("\nkernel ");
        CHECK(text.substr(begin, text.find(") {", begin) - begin).find('#') ==
              std::string_view::npos);
        ++kernels;
    }
    CHECK(kernels > 50);
}

} // namespace
} // namespace clfilter::test
