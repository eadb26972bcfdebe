#include "base/os/scratch_folder.hpp"

#include "base/os/file_status.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/limits.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace clfilter {
namespace {

/// Opens `name` if it is a folder that only this user can use, and no live run does.
Descriptor lock_folder(const std::string& name, bool is_new) {
    Descriptor folder(::open(name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat status {};
    if (!folder || ::fstat(folder.get(), &status) != 0 ||
        (!is_new && (status.st_uid != ::geteuid() || (status.st_mode & 077) != 0)))
        return {};
    // Where folders cannot be locked, as on NFS, only a new one is known to be free.
    const bool ours =
        ::flock(folder.get(), LOCK_EX | LOCK_NB) == 0 || (is_new && errno != EWOULDBLOCK);
    return ours && has_name(folder.get(), name) ? std::move(folder) : Descriptor();
}

} // namespace

bool ScratchFolder::claim_in(const std::string& place) {
    for (int slot = 0;; ++slot) {
        std::error_code failure;
        const std::string name =
            fs::absolute(place, failure) / fmt::format("clfilter-{}-{}", ::geteuid(), slot);
        const bool is_new = ::mkdir(name.c_str(), 0700) == 0;
        if (!is_new && errno != EEXIST)
            return false;
        lock_ = lock_folder(name, is_new);
        if (!lock_ && free_descriptors(1) == 0) {
            ::rmdir(is_new ? name.c_str() : "");
            return false;
        }
        if (!lock_)
            continue;
        name_.emplace(name);
        for (fs::directory_iterator item(name, failure), end; !failure && item != end;
             item.increment(failure))
            fs::remove_all(item->path(), failure);
        return true;
    }
}

bool can_hold_programs(const std::string& place, std::size_t bytes) {
    struct statvfs disk {};
    return ::statvfs(place.c_str(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) == 0 &&
           disk.f_bavail * disk.f_frsize >= bytes;
}

std::string make_temporary_folder() {
    std::error_code none;
    std::string path = fs::absolute(fs::temp_directory_path(none) / "clfilter-XXXXXX");
    if (none || !::mkdtemp(path.data()))
        throw Error(Fault::file, "cannot create a temporary folder: {}; set TMPDIR",
                    none ? none.message() : system_cause());
    return path;
}

} // namespace clfilter
