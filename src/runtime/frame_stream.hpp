#pragma once

#include "runtime/file_job.hpp"

namespace clfilter {

/// Whether the results of an input leave one after another, each as soon as it is done.
bool streams_frames(const Entry& entry, const JobSettings& settings);

/// Filters the frames of such entries, side by side if there is room for several threads.
/// At a broken frame it throws an Error with the frame's number, once all before it are written.
/// With `splits`, each page of a file is a frame too. `finished` hears of each entry in its turn.
void stream_frames(const RunningJob& job, const std::vector<Entry>& entries, bool splits,
                   const std::function<void(const Entry&, const FileOutcome&)>& finished);

} // namespace clfilter
