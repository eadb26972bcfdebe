#pragma once

#include "codec/codec.hpp"
#include "engine/executor.hpp"

#include <future>

namespace clfilter {

/// An open device and a chain that is bound to it.
struct Workshop {
    std::unique_ptr<Engine> engine;
    Chain chain;
};

struct FileJob {
    std::string input;
    std::string output;
    const FileFormat* format = nullptr;
    WriteOptions write;
    RunOptions run;
};

/// Filters one file. Decoding begins before `workshop` is ready. On any Error the output's name
/// still holds what it held before.
void run_file_job(const FileJob& job, const std::shared_future<Workshop>& workshop,
                  Reporter& reporter);

} // namespace clfilter
