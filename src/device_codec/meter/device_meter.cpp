#include "device_codec/meter/device_meter.hpp"

#include "base/sizes.hpp"
#include "base/wire.hpp"
#include "image/measure/statistics.hpp"

#include <cstring>

namespace clfilter {
namespace {

#include "meter/layout.h"

struct MeterGrid {
    Extent extent;
    int columns = std::min<int>(extent.width, METER_PIXELS);
    int rows = METER_PIXELS / columns;
    int across = divide_up(extent.width, columns);
    int down = divide_up(extent.height, rows);

    [[nodiscard]] std::size_t count() const {
        return std::size_t{1} * across * down * (extent.format.channels + 1);
    }

    [[nodiscard]] Statistics statistics(std::span<const std::uint8_t> bytes) const {
        std::vector<MeterSums> sums(count());
        std::memcpy(sums.data(), bytes.data(), bytes.size());
        const std::size_t kinds = extent.format.channels + 1;
        Statistics found;
        for (std::size_t kind = 0; kind < kinds; ++kind) {
            Moments::Integers total{.count = static_cast<std::int64_t>(extent.pixels()),
                                    .first = sums[kind].first};
            for (std::size_t at = kind; at < sums.size(); at += kinds) {
                total.lowest = std::min(total.lowest, sums[at].lowest);
                total.highest = std::max(total.highest, sums[at].highest);
                total.sum += sums[at].sum;
                total.squares += sums[at].squares[0] + 65536 * std::int64_t{sums[at].squares[1]};
            }
            (kind + 1 < kinds ? found.channels.emplace_back() : found.laplacian).add(total);
        }
        return found;
    }
};

class DeviceMeter : public DeviceEncoder {
    [[nodiscard]] bool may_encode(const FileFormat& format,
                                  const WriteOptions& options) const override {
        return format.is_memory && options.is_measured;
    }

    bool add_encoder(Graph& graph, const Plane& in, const std::any& coding,
                     Write write) const override {
        constexpr int most_groups_down = 65535;
        const MeterGrid grid{in};
        if (!coding.has_value() || in.format.sample != Sample::u8 || in.format.has_alpha() ||
            in.missing || grid.down > most_groups_down)
            return false;
        KernelCall call{.name = "meter/sum_rows",
                        .columns = in.width,
                        .tile = {1, 1, {graph.tuned(1, 128), 1}},
                        .array_rows = grid.down};
        call.define("CHANNELS", in.format.channels);
        call.give_each_group(grid.columns);
        const Array sums = graph.add_array(
            {.call = call,
             .inputs = {{"in", in, Reach::whole(in.height)}},
             .constants = {{"group_columns", grid.columns}, {"group_rows", grid.rows}},
             .output = ArrayExtent{Scalar::u8, grid.count() * sizeof(MeterSums)}});
        graph.add_sink(
            sums, {[=, write = std::move(write)](const ArraySink::Fetch& fetch) {
                Bytes whole;
                write({to_wire(grid.statistics(fetch_whole(fetch, 0, sums.bytes(), whole)))});
            }});
        return true;
    }

    [[nodiscard]] double host_seconds_per_byte() const override { return 0.5e-9; }
};

} // namespace

const DeviceEncoder& device_meter() {
    static const DeviceMeter meter;
    return meter;
}

} // namespace clfilter
