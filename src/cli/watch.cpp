#include "cli/watch.hpp"

#include "base/os/file_status.hpp"
#include "base/stopwatch.hpp"

#include <map>
#include <thread>

// Polling works on network file systems too, and for editors that save by renaming.

namespace clfilter {
namespace {

constexpr double shortest_pause_ms = 100;

using Stamps = std::map<std::string, std::optional<FileStatus>>;

Stamps stamps_of(const std::function<std::vector<std::string>()>& paths) {
    Stamps stamps;
    try {
        for (const std::string& path : paths())
            stamps[path] = status_of(path);
    } catch (const Error&) {
        return {}; // The next round says why.
    }
    return stamps;
}

} // namespace

void watch(Console& console, const std::function<std::vector<std::string>()>& inputs,
           const std::function<bool(const PathNotice&)>& round) {
    for (bool first = true;; first = false) {
        std::pair<Stamps, Stamps> seen{stamps_of(inputs), {}};
        bool succeeded = false;
        try {
            succeeded =
                round([&](const std::string& path) { seen.second.emplace(path, status_of(path)); });
        } catch (const Error& error) {
            if (first && error.fault() == Fault::usage)
                throw;
            console.error(error.what());
        }
        console.diagnostic(fmt::format("clfilter: {}; watching for changes (Ctrl-C ends it)\n",
                                       succeeded ? "done" : "failed"));

        // A file that is being written is left until it stands still.
        double pause_ms = shortest_pause_ms;
        for (auto previous = seen;;) {
            std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(pause_ms));
            const Stopwatch polling;
            std::pair now{stamps_of(inputs), seen.second};
            for (auto& [path, stamp] : now.second)
                stamp = status_of(path);
            if (now != seen && now == previous)
                break;
            previous = std::move(now);
            pause_ms = std::max(shortest_pause_ms, 10 * polling.ms());
        }
    }
}

} // namespace clfilter
