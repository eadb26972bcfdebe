#include "base/os/file_status.hpp"

namespace clfilter {

bool has_name(int fd, const std::string& name) {
    const auto open = status_of(fd);
    const auto named = status_of(name, Symlinks::keep);
    return open && named && open->id == named->id;
}

} // namespace clfilter
