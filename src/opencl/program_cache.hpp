#pragma once

#include "opencl/device_choice.hpp"

#include <optional>

namespace clfilter {

/// Built programs on disk, a file each. Whatever goes wrong with it is only a miss.
class ProgramCache {
public:
    /// An entry is a list of byte strings, whose meaning is the caller's.
    using Entry = std::vector<std::string>;

    /// An empty `folder` turns the cache off.
    explicit ProgramCache(std::string folder) : folder_(std::move(folder)) {}

    /// `CLFILTER_CACHE_DIR`, or else `clfilter` in the user's cache folder; empty if there is none.
    static std::string default_folder();
    /// A digest of everything that decides what a build gives.
    static std::string key(const DeviceInfo& device, const std::string& text,
                           const std::string& options);

    [[nodiscard]] bool enabled() const { return !folder_.empty(); }
    [[nodiscard]] std::optional<Entry> load(const std::string& key) const;
    void store(const std::string& key, const Entry& entry) const;

private:
    std::string folder_;
};

} // namespace clfilter
