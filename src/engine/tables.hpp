#pragma once

#include "graph/values.hpp"
#include "opencl/queue.hpp"

#include <map>
#include <mutex>

namespace clfilter {

/// The tables of a device. All threads share one, so each table is worked out and uploaded once for
/// as long as anyone holds it.
class TableStore {
public:
    std::shared_ptr<const Buffer> get(const Table& table, const Context& context, Queue& queue);
    /// For one that is sent with each picture.
    std::shared_ptr<const Bytes> on_host(const Table& table);

private:
    struct Entry {
        std::mutex filling;
        Buffer buffer;
        Bytes bytes;
    };

    std::shared_ptr<Entry> entry_of(const Table& table);

    std::mutex mutex_;
    std::map<std::string, std::weak_ptr<Entry>> entries_;
};

} // namespace clfilter
