#pragma once

#include "base/os/descriptor.hpp"

#include <mutex>

namespace clfilter {

bool is_terminal(int fd);

/// 0 if it is no terminal, or does not tell.
int terminal_columns(int fd);

/// If a standard descriptor is closed, the next file to be opened would take its place, and its
/// output. This gives each such place to something that still fails a write.
void fill_closed_standard_streams();

/// While this object lives, a standard descriptor leads nowhere.
class MutedStream {
public:
    explicit MutedStream(int fd);
    ~MutedStream();

private:
    std::unique_lock<std::recursive_mutex> one_at_a_time_;
    int fd_;
    Descriptor saved_;
};

} // namespace clfilter
