#include "codec/limits.hpp"

#include "base/controls.hpp"
#include "base/os/machine.hpp"
#include "base/sizes.hpp"

#include <algorithm>
#include <climits>

namespace clfilter {
namespace {

std::string amount(std::size_t bytes) {
    if (bytes < mebibyte)
        return fmt::format("{} bytes", bytes);
    return fmt::format("{} MiB", divide_up(bytes, mebibyte));
}

} // namespace

std::size_t default_memory_limit() {
    static const std::size_t half = usable_memory() / 2;
    return half;
}

std::size_t Limits::spool_bytes() const {
    return std::min(64 * mebibyte, memory / 16);
}

void Limits::check_size(const std::string& name, const Extent& extent,
                        std::string_view when) const {
    if (std::max(extent.width, extent.height) > longest_side)
        throw Error(Fault::file, About{name},
                    "{}{}x{} is past the limit of {} pixels a side, which {} does not raise", when,
                    extent.width, extent.height, longest_side, Control::max_pixels);
    if (extent.pixels() > pixels)
        throw Error(Fault::file, About{name}, "{}{}x{} is past the limit of {} pixels", when,
                    extent.width, extent.height, pixels)
            .with_hint("raise {}", Control::max_pixels);
}

void Limits::check_memory(const std::string& name, std::size_t bytes) const {
    if (bytes > memory)
        throw Error(Fault::file, About{name},
                    "this work needs {}, which is past the memory limit of {}", amount(bytes),
                    amount(memory))
            .with_hint("raise {}", Control::max_memory);
}

void Limits::allow_header(const std::string& name, std::size_t bytes) const {
    check_memory(name, bytes);
    if (before_header_grows)
        before_header_grows(bytes);
}

int side_from_header(std::uint64_t side) {
    return static_cast<int>(std::min<std::uint64_t>(side, INT_MAX));
}

} // namespace clfilter
