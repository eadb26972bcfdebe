#pragma once

#include "engine/pass_runner.hpp"
#include "user_kernel/run/user_kernel.hpp"

#include <map>

// What the passes of a user's kernel do on the device. user_pass.cpp plans them.

namespace clfilter {

/// A picture or an array that a launch has left in one of its arguments.
struct Held {
    std::string label; ///< Of the kernel.
    int argument = 0;
    Storage storage;
    ImageSize told; ///< The memory has room for these pixels, inside `pad` more.
    Pad pad;
    ImageSize size;
    bool has_own_alpha = false;
};

/// Where a pass finds a picture or an array among its inputs.
struct Feed {
    int input = 0;
    std::optional<Held> held; ///< Set if that input is a launch, and not a plane.
    /// Whether what `held` has for alpha gives way: to that of the input `alpha`, or to opaque.
    bool restores_alpha = false;
    std::optional<int> alpha;
    bool alpha_was_stored = false; ///< By that same launch, which then knows if it is opaque.
    bool is_as_wanted = false;     ///< The kernel takes these very numbers.
};

/// A kernel, and what it is given.
struct UserCall {
    UserKernel kernel;
    ImageSize size;
    Border border = Border::clamp;
    Shape shape = Shape::cpu;
    Feed picture;
    std::map<int, Feed> named; ///< By argument.
};

/// Launches the kernel over the whole image. Later passes read its buffers.
std::shared_ptr<PassRunner> start_launch(Executor& executor, const UserCall& call);
/// Makes a plane of what such a launch holds.
std::shared_ptr<PassRunner> start_load(Executor& executor, const Feed& feed, Shape shape);
/// Does both for each strip, from a plane that is its only input. `result` is as for `start_load`.
std::shared_ptr<PassRunner> start_stream(Executor& executor, const UserCall& call,
                                         const Feed& result);

} // namespace clfilter
