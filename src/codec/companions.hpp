#pragma once

#include "codec/codec.hpp"

#include <map>
#include <mutex>
#include <set>

// The files beside a picture that describe it.

namespace clfilter {

struct Companions {
    std::optional<WorldFile> world;
    std::vector<Loss> losses; ///< The others.
};

/// Any thread may use it.
class CompanionFinder {
public:
    /// `in_place`, those that stay true of the result are no loss.
    explicit CompanionFinder(bool in_place) : in_place_(in_place) {}

    /// Null if the picture at `path` has none.
    std::shared_ptr<const Companions> of(const std::string& path);
    /// Whether a file that is no picture exists, or did when its folder was listed.
    bool has(const std::string& path);

private:
    struct Folder {
        int asked = 0;
        /// Those that may be companions. A folder is listed once that is cheaper than asking for
        /// each name.
        std::shared_ptr<const std::set<std::string>> names;
    };

    std::shared_ptr<const std::set<std::string>> names_in(const std::string& path);

    bool in_place_;
    std::mutex mutex_;
    std::map<std::string, Folder> folders_;
};

/// Begins the world file that goes with `output`, whose first page this is, if that needs one. It
/// reports one that is lost.
void write_world_file(std::optional<AtomicFile>& world, const AtomicFile& output, const Page& page,
                      const FileFormat& format, const WriteOptions& options, Reporter& reporter);

} // namespace clfilter
