#pragma once

#include "base/wire.hpp"

#include <functional>

namespace clfilter {

/// A process that ran a user's kernel crashed, met a device fault or was stopped for its time.
class KernelDeath : public Error {
public:
    KernelDeath(const std::string& message, std::string stage, bool timed_out)
        : Error(Fault::kernel, "{}", message), stage(std::move(stage)), timed_out(timed_out) {}

    std::string stage; ///< The last that it entered.
    bool timed_out;
};

struct Supervision {
    std::string subject; ///< Whom to name if the process dies before any launch.
    double timeout = 60; ///< Seconds that one launch of a user's kernel may take.
};

/// `run_isolated`, for a result that is already bytes.
std::string exchange_with_child(const Supervision& supervision,
                                const std::function<std::string()>& work);

/// Runs `work` in a child process, and returns what it returns or throws the Error that it throws.
/// The child has our standard streams, and ends when we do, however that happens.
///
/// No driver survives a fork, so this process must not have used OpenCL.
template <typename Work>
auto run_isolated(const Supervision& supervision, const Work& work) {
    decltype(work()) result{};
    from_wire(exchange_with_child(supervision, [&] { return to_wire(work()); }), result);
    return result;
}

/// Tells the supervisor, if there is one, what this process is about to do.
void enter_stage(const std::string& stage);

} // namespace clfilter
