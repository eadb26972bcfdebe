#pragma once

#include "batch/journals.hpp"
#include "runtime/array_results.hpp"
#include "runtime/early_pictures.hpp"
#include "runtime/job_settings.hpp"
#include "runtime/runtime.hpp"

#include <future>

namespace clfilter {

/// What a job has once its device is open.
struct JobResources {
    Engine& engine;
    ProcessOwner& owner;
    Chain chain;
    std::unique_ptr<Capacity> capacity;
    Site codec = Site::host;            ///< Where files are coded, if they allow it.
    std::unique_ptr<Combiner> combiner; ///< Null unless files share launches.
};

/// What the threads of a job share.
struct RunningJob {
    Runtime& runtime;
    Call call;
    const JobSettings& settings;
    /// The inputs whose outputs are in place, or that a journal has spared. It is exact at the
    /// moment of an interrupt.
    std::atomic<std::size_t>& files_done;
    /// The first page is decoded while they are on their way.
    std::shared_future<JobResources> resources;
    Journals* journals = nullptr; ///< Null unless each file is replaced in place.
    bool is_batch = false;        ///< Whether there is more than one file.
    EarlyPictures* early = nullptr;
    ArrayResults* arrays = nullptr; ///< Null unless the results stay in memory.
};

} // namespace clfilter
