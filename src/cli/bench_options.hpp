#pragma once

#include "cli/command.hpp"
#include "engine/bench.hpp"

// What `bench` and `tune` share.

namespace clfilter {

/// The picture to time on: the user's, or noise.
class PictureOptions {
public:
    Options options();
    /// `operands` may name the picture too.
    [[nodiscard]] Image picture(std::span<const std::string> operands) const;

private:
    std::string path_;
    std::optional<std::pair<int, int>> size_;
    std::optional<PixelFormat> format_;
    bool translucent_ = false;
};

/// Such as "32x8", or "-" for none.
std::string group_name(const TimedCommand& command);

} // namespace clfilter
