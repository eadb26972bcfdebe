#include "opencl/program_cache.hpp"

#include "base/hash.hpp"
#include "base/os/atomic_file.hpp"
#include "base/os/conventions.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/machine.hpp"
#include "base/packing.hpp"
#include "base/sizes.hpp"

#include <algorithm>

// A file is a checksum and then the strings, packed. The checksum also covers the key, so
// a file under the wrong name is a miss. It matters because PoCL trusts the lengths in a binary.

namespace clfilter {
namespace {

/// Part of every key: change it with the layout or the meaning of an entry.
constexpr const char* entry_version = "4";
constexpr std::size_t largest_entry = 256 * mebibyte;

/// The folder may hold other people's files too.
bool is_key(std::string_view name) {
    return name.size() == digest("").size() &&
           name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

} // namespace

std::string ProgramCache::default_folder() {
    const std::string folder =
        environment_variable("CLFILTER_CACHE_DIR", conventions::cache_folder());
    std::error_code gone; // A worker stores its programs after it has left the current folder.
    return folder.empty() ? folder : fs::absolute(folder, gone).native();
}

std::string ProgramCache::key(const DeviceInfo& device, const std::string& text,
                              const std::string& options) {
    return digest(pack({entry_version, text, options, device.name, device.version, device.driver,
                        device.platform, device.platform_version}));
}

bool ProgramCache::has(const std::string& key) const {
    std::error_code absent;
    return enabled() && fs::is_regular_file(fs::path(folder_) / key, absent);
}

std::optional<ProgramCache::Entry> ProgramCache::load(const std::string& key) const {
    if (!has(key))
        return std::nullopt;
    const fs::path path = fs::path(folder_) / key;
    try {
        const std::string file = read_file(path, largest_entry, Fault::file);
        const std::string body = file.substr(std::min(digest("").size(), file.size()));
        if (!file.starts_with(digest(key + body)))
            return std::nullopt;
        std::error_code ignored;
        fs::last_write_time(path, fs::file_time_type::clock::now(), ignored); // For `trim`.
        return unpack(body);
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
        AtomicFile file(path);
        file.write(digest(key + body) + body);
        file.commit();
    } catch (const Error&) {
        return; // The next run builds again.
    }
    trim();
}

void ProgramCache::trim() const {
    std::vector<std::tuple<fs::file_time_type, std::size_t, fs::path>> files;
    std::size_t total = 0;
    std::error_code failure;
    for (fs::directory_iterator item(folder_, failure), end; !failure && item != end;
         item.increment(failure)) {
        std::error_code gone;
        const std::size_t size = round_up<std::size_t>(item->file_size(gone), 4 * kibibyte);
        if (gone || !is_key(item->path().filename().native()))
            continue;
        files.emplace_back(item->last_write_time(gone), size, item->path());
        total += size;
    }
    std::sort(files.begin(), files.end());
    for (const auto& [time, size, path] : files) {
        if (total <= most_bytes_)
            break;
        fs::remove(path, failure);
        total -= size;
    }
}

} // namespace clfilter
