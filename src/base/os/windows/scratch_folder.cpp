#include "base/os/scratch_folder.hpp"

#include "base/os/conventions.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/windows/api.hpp"

#include <random>

// Each user has a temporary folder that no other can read.

namespace clfilter {

bool ScratchFolder::claim_in(const std::string& place) {
    for (int slot = 0;; ++slot) {
        std::error_code failure;
        const std::string name = fs::absolute(place, failure) / fmt::format("clfilter-{}", slot);
        lock_ = windows::open_path(name + ".lock",
                                   {GENERIC_WRITE, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, 0});
        if (!lock_ && windows::is_held_by_another())
            continue;
        if (!lock_)
            return false;
        fs::remove_all(name, failure);
        if (!fs::create_directory(name, failure))
            return false;
        name_.emplace(name);
        return true;
    }
}

bool can_hold_programs(const std::string& place, std::size_t bytes) {
    const auto name = windows::system_path(place);
    ULARGE_INTEGER room{};
    return name && GetDiskFreeSpaceExW(name->c_str(), &room, nullptr, nullptr) &&
           room.QuadPart >= bytes;
}

std::string make_temporary_folder() {
    for (std::random_device random;;) {
        std::string path =
            fmt::format("{}/clfilter-{:08x}", conventions::temporary_folders().at(0), random());
        std::error_code failure;
        if (fs::create_directory(path, failure))
            return path;
        if (failure)
            throw Error(Fault::file, "cannot create a temporary folder: {}; set TMP",
                        failure.message());
    }
}

} // namespace clfilter
