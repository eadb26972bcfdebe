#include "engine/bench.hpp"

#include "filters/passes/tone.hpp"
#include "support/check.hpp"
#include "support/device.hpp"

#include <set>

namespace clfilter::test {
namespace {

/// The different values in the last channel of the image that is timed.
std::set<int> last_channel_of(const Extent& extent, bool translucent = false) {
    std::set<int> values;
    const auto note = [&](const Histogram& histogram) -> Curve {
        for (int value = 0; value < std::ssize(histogram); ++value)
            if (histogram[value] > 0)
                values.insert(value);
        return [](int value) { return value; };
    };
    const Plan spy = [&](Graph& graph, const Plane& in) {
        const Array table =
            add_tables_from(graph, in, {{0, 0, in.width, in.height, in.format.channels - 1}}, note);
        return graph.add({.call = graph.run_call("tone/table", in, in.format.channels, 1),
                          .inputs = {{"in", in}, {"tables", table}},
                          .constants = {{"count", 1}},
                          .output = in});
    };
    Device device;
    bench_plans(device.engine, device.reporter, {{spy}}, bench_noise(extent, translucent), {}, 0);
    return values;
}

TEST_CASE("the noise that is timed is opaque unless it is to be translucent") {
    CHECK(last_channel_of({50, 1, {4, Sample::u8}}) == std::set{255});
    CHECK(last_channel_of({50, 1, {2, Sample::u16}}) == std::set{65535});
    CHECK(last_channel_of({50, 1, {4, Sample::u8}}, true).size() > 20);
    CHECK(last_channel_of({50, 1, {3, Sample::u8}}).size() > 20);
}

} // namespace
} // namespace clfilter::test
