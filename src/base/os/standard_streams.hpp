#pragma once

#include "base/os/descriptor.hpp"

#include <mutex>

namespace clfilter {

bool is_terminal(int fd);

/// Whether it is a terminal that acts on escape sequences.
bool takes_escapes(int fd);

/// 0 if it is no terminal, or does not tell.
int terminal_columns(int fd);

/// If a standard descriptor is closed, the next file to be opened would take its place, and its
/// output. This gives each such place to something that still fails a write. A console of Windows
/// is told to act on escape sequences.
void prepare_standard_streams();

/// While this object lives, what a driver writes to a standard descriptor leads nowhere.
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
