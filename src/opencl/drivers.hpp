#pragma once

#include <optional>
#include <string>
#include <vector>

// The ICD loader starts every driver at the first call, and a GPU's takes a quarter of a second.
// Only the loader's environment variables can keep it from that.

namespace clfilter {

/// The libraries that the loader may open, as it is told of them. None is opened to find that out.
struct InstalledDrivers {
    std::vector<std::string> for_cpus; ///< Those known by name: PoCL and Intel's CPU runtime.
    std::vector<std::string> others;
};

InstalledDrivers installed_drivers();

/// Loaders differ in that, and asking one who it is starts every driver. But none can read a
/// variable whose name it does not hold.
bool loader_reads(const char* variable);

/// Whether one of them, or the CUDA driver beneath NVIDIA's, is in this process already.
bool is_any_driver_loaded();

/// Whether a library is NVIDIA's driver, all of whose devices are GPUs that the kernels run on.
bool is_nvidia_driver(const std::string& library);

/// While it lives, the loader starts only one driver, in this process and in its children. It has
/// no effect on a loader that has started. Make it while no other thread may read the environment.
class SoleDriver {
public:
    enum class Purpose { cpu, gpu };

    SoleDriver(std::string library, Purpose purpose);
    SoleDriver(const SoleDriver&) = delete;
    SoleDriver& operator=(const SoleDriver&) = delete;
    ~SoleDriver() { withdraw(); }

    /// Starts the driver, without the loader. If it has no device for the purpose, this returns
    /// false and lets the loader start them all.
    bool start();

private:
    void withdraw();

    std::string library_;
    Purpose purpose_;
    std::vector<std::pair<const char*, std::optional<std::string>>> replaced_;
};

} // namespace clfilter
