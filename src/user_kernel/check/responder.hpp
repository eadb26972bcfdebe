#pragma once

#include "user_kernel/check/trial.hpp"

namespace clfilter {

/// Runs a kernel on one input after another. Its output and any further pictures start the same
/// each time, and unlike each input.
class Responder {
public:
    /// The ground and the ink of a change. Ranks and thresholds hide a change in noise, and other
    /// kernels one on an even ground.
    static constexpr std::array<std::pair<int, int>, 4> changes{{{0, 2}, {1, 2}, {2, 1}, {1, 0}}};

    Responder(Executor& executor, const Binding& binding, const PixelTrial& trial);

    /// Makes the buffer of `argument` far larger than its picture, before the first run.
    void give_room(int argument);
    Bytes output_of(const Bytes& input);
    /// Noise, black and white, as the kernel's input.
    [[nodiscard]] const Bytes& ground(int index) const { return grounds_.at(index); }
    const Bytes& output_of_ground(int index);

private:
    void fill_masks(const BuiltKernel& built);

    Executor& executor_;
    const UserKernel& kernel_;
    UserLaunch launch_;
    std::optional<StagedLaunch> staged_;
    std::array<Bytes, 3> grounds_;
    std::array<Bytes, 3> outputs_;
};

} // namespace clfilter
