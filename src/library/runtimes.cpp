#include "library/runtimes.hpp"

#include "base/os/conventions.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/shared_library.hpp"
#include "base/os/subprocess.hpp"
#include "frontend/flag_names.hpp"

namespace clfilter {
namespace {

/// What is settled as the library is loaded, before its caller can change folders.
struct Origin {
    Origin() {
        name_controls_by(flag_name);
        // It lies beside the library in a build folder and in a wheel.
        const fs::path folder = fs::path(own_library()).parent_path();
        std::error_code absent;
        program = fs::is_regular_file(folder / conventions::program_name, absent)
                      ? folder / conventions::program_name
                      : folder / CLFILTER_PROGRAMS / conventions::program_name;
    }

    int process = own_process_id();
    std::string program;
};

const Origin origin; // NOLINT(bugprone-throwing-static-initialization, cert-err58-cpp)

struct Runtimes {
    int process = own_process_id();
    bool has_inherited_driver =
        (process != origin.process || is_forked()) && is_any_driver_loaded();
    std::mutex mutex;
    std::map<std::tuple<std::string, std::string, std::size_t>, Runtime> by_options;
};

/// None is ever destroyed: at an exit the drivers may have gone first, and in a fork so have the
/// threads that hold its locks.
Runtimes& own_runtimes() {
    static std::atomic<Runtimes*> latest;
    Runtimes* known = latest;
    if (known && known->process == own_process_id())
        return *known;
    auto fresh = std::make_unique<Runtimes>();
    return latest.compare_exchange_strong(known, fresh.get()) ? *fresh.release() : *known;
}

} // namespace

Runtime& runtime_for(EngineOptions engine, std::size_t memory) {
    Runtimes& runtimes = own_runtimes();
    engine.compile_helper = origin.program;
    const std::lock_guard lock(runtimes.mutex);
    return runtimes.by_options
        .try_emplace(
            {engine.device, engine.cache_folder, memory},
            RuntimeOptions{engine, memory, origin.program, true, runtimes.has_inherited_driver})
        .first->second;
}

} // namespace clfilter
