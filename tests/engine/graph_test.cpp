#include "engine/execution.hpp"
#include "filters/catalog.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"
#include "support/check.hpp"
#include "support/device.hpp"
#include "verify/test_image.hpp"

#include <cmath>
#include <numeric>

namespace clfilter::test {
namespace {

constexpr PixelFormat grey{1, Sample::u8};
const RunOptions guarded{.strip_rows = 5, .guard_seed = 1};

/// The built-in kernels, and some for graphs that no filter makes yet.
const SourceTree& kernels() {
    static const SourceTree all = [] {
        SourceTree tree = builtin_kernels();
        tree["test/gap.cl"] = R"(#include "prelude/sample.cl"
            kernel void gap(global const uchar* a_data, PlaneInfo a_info, global const uchar* b_data,
                            PlaneInfo b_info, global uchar* out_data, PlaneInfo out_info) {
                const InputPlane a = {a_data, a_info}, b = {b_data, b_info};
                const OutputPlane out = {out_data, out_info};
                FOR_EACH_ROW (y, out)
                    FOR_EACH_COLUMN (x, out.info.width)
                        ROW(uchar, out, y)[x] = abs_diff(ROW(uchar, a, y)[x], ROW(uchar, b, y)[x]);
            })";
        tree["test/row_sums.cl"] = R"(#include "prelude/sample.cl"
            kernel void row_sums(global const uchar* in_data, PlaneInfo in_info, global uint* out) {
                const InputPlane in = {in_data, in_info};
                const int y = get_global_id(1);
                uint sum = 0;
                for (int x = 0; x < in.info.width; ++x)
                    sum += ROW(uchar, in, y)[x];
                out[y] = sum;
            })";
        tree["test/spread.cl"] = R"(#include "prelude/sample.cl"
            kernel void spread(global uchar* out_data, PlaneInfo out_info, int step,
                               global const uint* sums) {
                const OutputPlane out = {out_data, out_info};
                FOR_EACH_ROW (y, out)
                    FOR_EACH_COLUMN (x, out.info.width)
                        ROW(uchar, out, y)[x] = sums[y] / step;
            })";
        return tree;
    }();
    return all;
}

Plane add_gap(Graph& graph, const Plane& a, const Plane& b) {
    return graph.add(
        {.call = graph.pixel_call("test/gap", a), .inputs = {{"a", a}, {"b", b}}, .output = a});
}

Image gap(const Image& a, const Image& b) {
    return reference::generate(
        a.extent(), [&](int x, int y, int) { return std::abs(a.at(x, y, 0) - b.at(x, y, 0)); });
}

Array add_row_sums(Graph& graph, const Plane& in) {
    KernelCall call = graph.pixel_call("test/row_sums", in);
    call.columns = 1;
    call.tile = {};
    call.array_rows = in.height;
    return graph.add_array(
        {.call = call,
         .inputs = {{"in", in, Reach::whole(in.height)}},
         .output = ArrayExtent{Scalar::u32, static_cast<std::size_t>(in.height)}});
}

int row_sum(const Image& image, int y) {
    return std::accumulate(image.rows()[y].begin(), image.rows()[y].end(), 0);
}

Plane add_filter(Graph& graph, const Plane& in, const std::string& text) {
    return parse_step(text).plan(graph, in);
}

/// The Laplacian under a border rule of its own.
Plane add_laplacian(Graph& graph, const Plane& in, Border border) {
    Pass pass = graph_of(parse_step("laplacian:output=abs").plan, in, graph.shape()).nodes()[1];
    pass.inputs = {{"in", in, Reach::halo(1, 1, border)}};
    return graph.add(pass);
}

TEST_CASE("a graph may have several sources and sinks of different sizes") {
    Device device(kernels());
    const Image a = make_test_image({70, 41, grey}, Content::noise, 1);
    const Image b = make_test_image({70, 41, grey}, Content::smooth, 2);
    const Image c = make_test_image({9, 100, {3, Sample::u8}}, Content::noise, 3);
    Graph graph = device.executor.new_graph(guarded);
    const Plane first = graph.add_source(a.extent());
    const Plane apart = add_gap(graph, first, graph.add_source(b.extent()));
    const std::vector results{apart, add_filter(graph, apart, "crop:3:4:20:9"), first,
                              add_filter(graph, graph.add_source(c.extent()), "laplacian")};
    std::vector<Image> images;
    for (const Plane& result : results) {
        graph.add_sink(result);
        images.emplace_back(result);
    }
    std::array sources{MemorySource(a.rows()), MemorySource(b.rows()), MemorySource(c.rows())};
    std::array sinks{MemorySink(images[0].rows()), MemorySink(images[1].rows()),
                     MemorySink(images[2].rows()), MemorySink(images[3].rows())};
    Execution(device.executor, {&sources[0], &sources[1], &sources[2]}, guarded)
        .finish(graph, {&sinks[0], &sinks[1], &sinks[2], &sinks[3]});
    CHECK(images[0] == gap(a, b));
    CHECK(images[1] == run_references({"crop:3:4:20:9"}, gap(a, b)));
    CHECK(images[2] == a);
    CHECK(images[3] == run_references({"laplacian"}, c));
}

TEST_CASE("passes may read one plane under different borders") {
    Device device(kernels());
    const Image image = make_test_image({33, 17, grey}, Content::smooth, 1);
    const auto edges = [&](Border border) {
        return run_references({"laplacian:output=abs"}, image, {border});
    };
    const Plan plan = [](Graph& graph, const Plane& in) {
        const Plane zero = add_laplacian(graph, in, Border::zero);
        const Plane mirror = add_laplacian(graph, in, Border::mirror);
        const Plane clamp = add_laplacian(graph, in, Border::clamp);
        return add_gap(graph, add_gap(graph, zero, mirror), clamp);
    };
    CHECK(device.executor.run(plan, image, guarded) ==
          gap(gap(edges(Border::zero), edges(Border::mirror)), edges(Border::clamp)));
}

TEST_CASE("a fork that joins again still streams") {
    Device device(kernels());
    const Plan plan = [](Graph& graph, const Plane& in) {
        return add_gap(graph, in, add_filter(graph, add_filter(graph, in, "box:3"), "laplacian"));
    };
    const Image image = make_test_image({20, 300, grey}, Content::noise, 1);
    CHECK(device.executor.run(plan, image, guarded) ==
          gap(image, run_references({"box:3", "laplacian"}, image)));
    CHECK(std::ranges::max(
              make_schedule(graph_of(plan, {20, 1'000'000, grey}, Shape::cpu), 16).capacities) <=
          16 + 2 * 4);
}

TEST_CASE("an array passes from one kernel to another") {
    Device device(kernels());
    const Image image = make_test_image({12, 23, grey}, Content::noise, 1);
    const Plan plan = [](Graph& graph, const Plane& in) {
        return graph.add({.call = graph.pixel_call("test/spread", in),
                          .inputs = {{"sums", add_row_sums(graph, in)}},
                          .constants = {{"step", in.width}},
                          .output = in});
    };
    CHECK(device.executor.run(plan, image, guarded) ==
          reference::generate(image.extent(), [&](int, int y, int) {
              return std::floor(row_sum(image, y) / 12.0);
          }));
}

TEST_CASE("a plan may wait for a result that decides its size") {
    Device device(kernels());
    const Image image = make_test_image({40, 60, grey}, Content::noise, 1);
    const auto crop_to_brightest = [](int row) { return fmt::format("crop:height={}", row + 1); };
    const auto brightest = [](const Image& of) {
        int best = 0;
        for (int y = 0; y < of.height(); ++y)
            best = row_sum(of, y) > row_sum(of, best) ? y : best;
        return best;
    };
    Image expected = image;
    for (const char* filter : {"box:2", "laplacian"}) {
        const Image filtered = run_references({filter}, expected);
        expected = run_references({"box:4", crop_to_brightest(brightest(filtered))}, filtered);
    }
    REQUIRE(expected.height() < image.height());
    for (const bool keeps : {false, true}) {
        const Plan plan = [&](Graph& graph, Plane plane) {
            for (const char* filter : {"box:2", "laplacian"}) {
                plane = add_filter(graph, plane, filter);
                const Bytes bytes = graph.wait_for(
                    add_row_sums(graph, plane), keeps ? std::vector{plane} : std::vector<Plane>());
                const std::span sums(reinterpret_cast<const std::uint32_t*>(bytes.data()),
                                     plane.height);
                const auto row = static_cast<int>(std::ranges::max_element(sums) - sums.begin());
                // The blur needs margins that the plane did not have when it was made.
                plane =
                    add_filter(graph, add_filter(graph, plane, "box:4"), crop_to_brightest(row));
            }
            return plane;
        };
        CHECK(device.executor.run(plan, image, guarded) == expected);
        CHECK(device.executor.run(plan, image, {}) == expected);
    }
}

TEST_CASE("the planner converts a plane to a type that the filter takes") {
    Device device;
    const Image image = make_test_image({37, 11, {3, Sample::u8}}, Content::noise, 1);
    Filter of_floats = *find_filter("copy");
    of_floats.takes = {Sample::f32};
    const Plan to_floats = parse_step(std::make_shared<Filter>(of_floats), "").plan;
    Filter of_integers = *find_filter("invert");
    of_integers.takes = {Sample::u8, Sample::u16};
    const Plan invert = parse_step(std::make_shared<Filter>(of_integers), "").plan;
    for (const Shape shape : {Shape::cpu, Shape::gpu}) {
        const Image floats =
            device.executor.run(to_floats, image, {.shape = shape, .guard_seed = 1});
        REQUIRE(floats.format() == PixelFormat{3, Sample::f32});
        CHECK(reinterpret_cast<const float*>(floats.bytes().data())[5] ==
              doctest::Approx(image.at(1, 0, 2) / 255.0));
        CHECK(
            device.executor.run(plan_of({to_floats, invert}), image, {.shape = shape}) ==
            reference::generate(image.extent().with_sample(Sample::u16), [&](int x, int y, int c) {
                return 257 * (255 - image.at(x, y, c));
            }));
    }
}

TEST_CASE("a picture's kernel does not compile for a type that no picture has") {
    Device device;
    const Plan plan = [](Graph& graph, const Plane& in) {
        return add_gray(graph, {in.with_sample(Sample::u32), in.node});
    };
    CHECK_HAS(error_from(Fault::kernel,
                         [&] {
                             device.executor.run(plan, Image({4, 4, {3, Sample::u8}}), {});
                         }),
              "only the samples of a picture");
}

TEST_CASE("arguments are checked against the kernel's signature") {
    Device device(kernels());
    const auto refusal = [&](const std::vector<Constant>& constants) {
        const Plan plan = [&](Graph& graph, const Plane& in) {
            return graph.add({.call = graph.pixel_call("test/spread", in),
                              .constants = constants,
                              .output = in});
        };
        return error_from(Fault::kernel, [&] {
            device.executor.run(plan, Image({2, 1, grey}), {});
        });
    };
    const Constant sums{"sums", Table::of(std::vector{1U})};
    CHECK_HAS(refusal({sums}), "'step' is not given");
    CHECK_HAS(refusal({sums, {"step", 1}, {"stop", 1}}),
              "'stop' is given, but the kernel takes only out_data, out_info, step, sums");
    CHECK_HAS(refusal({sums, {"step", 1.0F}}), "'step' is declared as int, but is given as float");
    CHECK_HAS(refusal({{"sums", 1}, {"step", 1}}), "but is given as int");
    CHECK_HAS(refusal({{"sums", Table::of(std::vector{1.0F})}}), "a global array of float");
    CHECK_HAS(refusal({{"out_data", Table::of(Bytes{1})}}), "is only read, so it must be const");
}

TEST_CASE("a table is uploaded once for all images and workers") {
    Device device(kernels());
    int uploads = 0;
    const Plan plan = [&](Graph& graph, const Plane& in) {
        const Table sums{{Scalar::u32, 50}, "sevens", [&](std::uint8_t* to) {
                             ++uploads;
                             std::fill_n(reinterpret_cast<std::uint32_t*>(to), 50, 7);
                         }};
        return graph.add({.call = graph.pixel_call("test/spread", in),
                          .constants = {{"sums", sums}, {"step", 1}},
                          .output = in});
    };
    Executor other(device.engine, device.reporter);
    for (const int height : {3, 50, 20}) {
        for (Executor* executor : {&device.executor, &other}) {
            CHECK(executor->run(plan, Image({4, height, grey}), {}).at(3, height - 1, 0) == 7);
            executor->run(parse_step("invert").plan, Image({4, height, grey}), {});
        }
    }
    CHECK(uploads == 1);
}

TEST_CASE("transfers that do not block keep their order") {
    Device device;
    Queue& queue = device.executor.queue();
    const Buffer buffer(device.engine.context(), 1 << 20);
    const Bytes ones(buffer.size(), 1);
    const Bytes twos(100, 2);
    Bytes found(buffer.size());
    const Fence first = queue.start_write(buffer, 0, ones);
    const Fence second = queue.start_write(buffer, 50, twos);
    queue.read(buffer, 0, found);
    CHECK(std::accumulate(found.begin(), found.end(), 0) == (1 << 20) + 100);
}

} // namespace
} // namespace clfilter::test
