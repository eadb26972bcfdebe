#pragma once

#include "runtime/file_job.hpp"

namespace clfilter {

/// Whether the results of a lone input leave one after another, each as soon as it is done.
bool streams_frames(const Entry& entry, const JobSettings& settings);

/// Filters the frames of such an entry, side by side if there is room for several threads.
/// At a broken frame it throws an Error with the frame's number, once all before it are written.
/// With `splits`, each page of a file is a frame too.
void stream_frames(const RunningJob& job, const Entry& entry, bool splits, FileOutcome& outcome);

} // namespace clfilter
