#pragma once

#include "base/os/descriptor.hpp"

#include <mutex>

namespace clfilter {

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
