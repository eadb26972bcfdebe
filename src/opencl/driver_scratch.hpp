#pragma once

#include "base/os/scratch_folder.hpp"

#include <vector>

namespace clfilter {

/// PoCL compiles through files, and keeps them in a cache that it never checks or trims: one empty
/// file there aborts every later run. So while this object lives PoCL has a folder of this run's
/// own instead. What is worth keeping goes into the program cache, which is checksummed and
/// bounded, and comes back from there.
///
/// It sets an environment variable, so create it before any other thread uses OpenCL.
class DriverScratch {
public:
    DriverScratch();
    DriverScratch(const DriverScratch&) = delete;
    DriverScratch& operator=(const DriverScratch&) = delete;
    ~DriverScratch();

    /// The folder in which PoCL keeps the program that has this binary. Empty for another driver's
    /// binary, or if there is no DriverScratch.
    static std::string folder_of(std::string_view binary);

private:
    bool claim_folder_in(const std::string& place);

    ScratchFolder folder_;
};

/// The paths of the files below `folder`, relative to it.
std::vector<std::string> files_below(const std::string& folder);
/// The path and then the content of each of those files.
std::vector<std::string> read_folder(const std::string& folder);
/// Writes what `read_folder` gave, but for files that are there. False if that fails.
bool fill_folder(const std::string& folder, const std::vector<std::string>& files);

} // namespace clfilter
