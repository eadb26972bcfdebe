#pragma once

#include "user_kernel/readings/reading.hpp"

// The guesses of a binding that no measurement of places can settle, and that would give another
// picture if they were wrong. Each is chosen where a trial shows that only one reading gives a
// picture, and is doubted where another gives one too.

namespace clfilter {

/// `choice` with every reading that a trial settles.
Choice refine(Executor& executor, Binder& binder, Choice choice);
void doubt_readings(Reading& reading, const Coverage& cover);

/// For a kernel with one integer whose name says nothing: the binding under which that is the
/// picture's width, height, channels or size. Nothing unless it needs just that value to write all
/// of its output.
std::optional<Choice> find_role(Executor& executor, const Binder& binder, const FatalStages& fatal);

/// The white level and the sampler.
void choose_levels(Reading& reading);
void doubt_levels(Reading& reading);

/// How many channels there are, and their order.
void choose_grey_image(Reading& reading);
void choose_each_channel(Reading& reading);
void doubt_channels(Reading& reading);

void choose_alpha(Reading& reading);
void doubt_alpha(Reading& reading);

/// What the output holds before the launch.
void choose_start(Reading& reading);
void doubt_start(Reading& reading, const Coverage& cover);

/// The size to which a picture is enlarged for whole work-groups, and the size of those.
void doubt_enlargement(Reading& reading);
void doubt_groups(Reading& reading, const FatalStages& fatal);

} // namespace clfilter
