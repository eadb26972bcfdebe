#pragma once

#include "batch/listing.hpp"

namespace clfilter {

/// Where a job's results go, if they stay in memory. All threads of the job call it at once. A
/// result is whole when the job's listener hears of its entry.
class ArrayResults {
public:
    virtual ~ArrayResults() = default;

    /// Before the work on an entry. It may keep the job from running too far ahead of its caller,
    /// but must call `before_waiting` before a long wait, and never waits for a later entry.
    virtual void await_room(const Entry& /*entry*/,
                            const std::function<void()>& /*before_waiting*/) {}
    virtual ArrayRoom room_for(const Entry& entry, const ArrayForm& form) = 0;
};

} // namespace clfilter
