#pragma once

#include "base/bounded_queue.hpp"
#include "base/os/atomic_file.hpp"

#include <future>

namespace clfilter {

/// Writes to a file from a thread of its own, so that pages need not wait in line for the system.
/// Nothing else may use the file until `finish` has returned.
class BackgroundWrites {
public:
    /// The most memory that it takes.
    static const std::size_t most_held;

    explicit BackgroundWrites(AtomicFile& file);
    ~BackgroundWrites() { full_.close(); }

    /// It throws the failure of an earlier write.
    void write_at(std::uint64_t offset, std::string_view bytes);
    void finish();

private:
    struct Stretch {
        std::uint64_t offset = 0;
        std::string bytes;
    };

    void pass_on();

    BoundedQueue<Stretch> full_;
    BoundedQueue<Stretch> spare_;
    Stretch filling_;
    std::future<void> thread_;
};

} // namespace clfilter
