#pragma once

#include "image/placement.hpp"

#include <optional>
#include <string>

namespace clfilter {

/// The text file beside a picture that places it on a map.
struct WorldFile {
    static constexpr std::size_t longest = 4096;

    /// From a pixel's column and row to where its centre lies on the map.
    Placement on_map;
    std::string path;
    /// Whether another picture may rely on it, or another file says the same.
    bool is_shared = false;

    /// Nothing unless `text` is six numbers that give a pixel an area.
    static std::optional<Placement> parse(std::string text);
    /// The text for a picture that lies at `placement` in the one that this is about.
    [[nodiscard]] std::string text_for(const Placement& placement) const;
};

} // namespace clfilter
