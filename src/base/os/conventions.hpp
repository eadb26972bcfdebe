#pragma once

#include <string>
#include <string_view>
#include <vector>

// Where a system keeps things, and how its users are told to get them.

namespace clfilter::conventions {

#ifdef _WIN32
inline constexpr bool has_drives_and_backslashes = true;
inline constexpr std::string_view program_name = "clfilter.exe";
/// The loader finds its drivers in the registry.
inline constexpr std::string_view folder_of_driver_lists;
inline constexpr std::string_view driver_advice =
    "the one for your graphics card has OpenCL in it, from nvidia.com/drivers, amd.com/support or "
    "intel.com/support; without a GPU, take Intel's CPU Runtime for OpenCL Applications";
#else
inline constexpr bool has_drives_and_backslashes = false;
inline constexpr std::string_view program_name = "clfilter";
inline constexpr std::string_view folder_of_driver_lists = "/etc/OpenCL/vendors";
inline constexpr std::string_view driver_advice =
    "pocl-opencl-icd runs on any CPU (sudo apt install pocl-opencl-icd); for a GPU, "
    "nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd";
#endif

/// Where this user's programs keep what they can make again. Empty if there is no such place.
std::string cache_folder();
/// The folders for temporary files, the best first. Some may not exist.
std::vector<std::string> temporary_folders();

} // namespace clfilter::conventions
