#pragma once

#include <array>

namespace clfilter {

/// Where a file is coded. It changes no pixel.
enum class Site { host, device };
inline constexpr std::array site_names{"host", "device"};

struct Coders {
    Site decoder = Site::host;
    Site encoder = Site::host;

    friend bool operator==(Coders, Coders) = default;
};

} // namespace clfilter
