#pragma once

#include "base/hash.hpp"
#include "image/colour/chunks.hpp"

#include <lcms2.h>

#include <map>
#include <memory>
#include <mutex>

// What the users of LittleCMS share. Each handle is null if the library refused.

namespace clfilter::cms {

using Profile = std::shared_ptr<void>;
/// Any thread may use one.
using Transform = std::shared_ptr<void>;

Profile open(std::string_view bytes);
/// The same on every run. Empty if it cannot be saved.
std::string bytes_of(const Profile& profile);
Profile srgb();
/// For a `space` of full range that is not HDR.
Profile profile_for(const StatedSpace& space, int colours);
Transform transform(const Profile& from, std::uint32_t from_layout, const Profile& to,
                    std::uint32_t to_layout, std::uint32_t intent = INTENT_PERCEPTUAL,
                    std::uint32_t flags = 0);

/// What `make` gave for these `bytes` before, since a folder's files mostly share a few profiles.
template <typename T, typename Make>
std::shared_ptr<const T> remembered(std::string_view bytes, Make make) {
    constexpr std::size_t most = 32;
    static std::mutex mutex;
    static std::map<std::string, std::shared_ptr<const T>> known;
    const std::string key = digest(bytes);
    std::unique_lock lock(mutex);
    if (const auto found = known.find(key); found != known.end())
        return found->second;
    // This takes milliseconds, in which other threads can go on.
    lock.unlock();
    const std::shared_ptr<const T> made = make(key);
    lock.lock();
    if (known.size() == most)
        known.clear();
    return known.emplace(key, made).first->second;
}

} // namespace clfilter::cms
