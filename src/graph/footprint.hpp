#pragma once

#include <algorithm>
#include <cstddef>

namespace clfilter {

class Graph;

/// What decides how much memory a graph takes on a device.
struct DeviceTraits {
    bool is_gpu = false;
    bool is_cpu = true;
    bool is_simulator = false;
    bool shares_host_memory = true;
    int compute_units = 1;
};

/// An amount of memory, in bytes. Where the device shares the host's memory, `host` includes
/// `device`.
struct Footprint {
    std::size_t host = 0;
    std::size_t device = 0;

    [[nodiscard]] bool fits(const Footprint& room) const {
        return host <= room.host && device <= room.device;
    }
    friend Footprint operator+(const Footprint& a, const Footprint& b) {
        return {a.host + b.host, a.device + b.device};
    }
    friend Footprint larger(const Footprint& a, const Footprint& b) {
        return {std::max(a.host, b.host), std::max(a.device, b.device)};
    }
};

/// The strip height that suits `graph` on `device`, if memory is no object.
int preferred_strip_rows(const Graph& graph, const DeviceTraits& device);

/// At least all that running `graph` takes: planes, tables, the schedule, and the copies that
/// transfers, work on the host and users' kernels make.
Footprint footprint_of(const Graph& graph, int strip_rows, const DeviceTraits& device);

struct Strips {
    int rows = 0;
    Footprint footprint;
};

/// The preferred strips, or shorter ones that fit in `room`. If none does, those that take least.
Strips fit_strips(const Graph& graph, const DeviceTraits& device, const Footprint& room);

} // namespace clfilter
