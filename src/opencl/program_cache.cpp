#include "opencl/program_cache.hpp"

#include "base/atomic_file.hpp"
#include "base/hash.hpp"
#include "base/numbers.hpp"
#include "base/sizes.hpp"

#include <cstdlib>
#include <filesystem>

// A file is a checksum and then each string as "LENGTH:BYTES". The checksum also covers the key, so
// a file under the wrong name is a miss. It matters because PoCL trusts the lengths in a binary.

namespace clfilter {
namespace {

namespace fs = std::filesystem;

/// Part of every key: change it with the layout or the meaning of an entry.
constexpr const char* entry_version = "2";
constexpr std::size_t largest_entry = 256 * mebibyte;

std::string pack(const ProgramCache::Entry& entry) {
    std::string bytes;
    for (const std::string& item : entry)
        bytes.append(std::to_string(item.size())).append(":").append(item);
    return bytes;
}

std::optional<ProgramCache::Entry> unpack(std::string_view bytes) {
    ProgramCache::Entry entry;
    while (!bytes.empty()) {
        const std::size_t colon = bytes.find(':');
        const std::int64_t size = parse_integer(bytes.substr(0, colon)).value_or(-1);
        if (colon == std::string_view::npos || size < 0 ||
            size > std::ssize(bytes.substr(colon + 1)))
            return std::nullopt;
        entry.emplace_back(bytes.substr(colon + 1, size));
        bytes.remove_prefix(colon + 1 + size);
    }
    return entry;
}

} // namespace

std::string ProgramCache::default_folder() {
    for (const auto& [variable, below] : {std::pair{"CLFILTER_CACHE_DIR", ""},
                                          {"XDG_CACHE_HOME", "/clfilter"},
                                          {"HOME", "/.cache/clfilter"}})
        if (const char* value = std::getenv(variable); value && *value)
            return std::string(value) + below;
    return "";
}

std::string ProgramCache::key(const DeviceInfo& device, const std::string& text,
                              const std::string& options) {
    return digest(pack({entry_version, text, options, device.name, device.version, device.driver,
                        device.platform, device.platform_version}));
}

std::optional<ProgramCache::Entry> ProgramCache::load(const std::string& key) const {
    const fs::path path = fs::path(folder_) / key;
    std::error_code absent;
    if (!enabled() || !fs::is_regular_file(path, absent))
        return std::nullopt;
    try {
        const std::string file = read_file(path, largest_entry, Fault::file);
        const std::string body = file.substr(std::min(digest("").size(), file.size()));
        return file.starts_with(digest(key + body)) ? unpack(body) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

void ProgramCache::store(const std::string& key, const Entry& entry) const {
    if (!enabled())
        return;
    const fs::path path = fs::path(folder_) / key;
    std::error_code ignored;
    fs::create_directories(folder_, ignored);
    if (!fs::is_regular_file(fs::symlink_status(path, ignored)))
        fs::remove(path, ignored);
    try {
        const std::string body = pack(entry);
        const std::string bytes = digest(key + body) + body;
        AtomicFile file(path);
        file.write(bytes.data(), bytes.size());
        file.commit();
    } catch (const Error&) {
        return; // The next run builds again.
    }
}

} // namespace clfilter
