#include "opencl/device_choice.hpp"

#include "base/controls.hpp"
#include "base/error.hpp"
#include "base/numbers.hpp"
#include "base/os/conventions.hpp"
#include "base/text.hpp"
#include "opencl/quirks.hpp"

namespace clfilter {
namespace {

bool matches(const DeviceInfo& device, const std::string& wish) {
    if (wish.empty() || wish == "auto")
        return true;
    if (wish == "gpu" || wish == "cpu")
        return device.type_name() == wish;
    return contains(lower_case(device.name + "\n" + device.platform), wish);
}

/// Whether a text such as "OpenCL C 1.1 Mesa 22.3" names a version before 1.2.
bool is_too_old(std::string_view version) {
    version.remove_prefix(std::min(version.find_first_of("0123456789"), version.size()));
    return version.starts_with("1.0") || version.starts_with("1.1");
}

} // namespace

std::string why_unusable(const DeviceInfo& device, const Abilities& abilities) {
    if (!abilities.available)
        return "its driver says that it is not available";
    if (!abilities.compiler)
        return "it has no compiler";
    for (const std::string& version : {device.version, abilities.language})
        if (is_too_old(version))
            return fmt::format("it has {}, and the kernels need version 1.2", printable(version));
    if (!abilities.long_integers)
        return "it has no 64-bit integers";
    if (!abilities.little_endian)
        return "it is big-endian, and the kernels unpack words as little-endian";
    if (cuts_loops_short(device))
        return "llvmpipe ends long loops early, which gives wrong pictures; for a CPU, install "
               "pocl-opencl-icd";
    return "";
}

std::string DeviceInfo::type_name() const {
    return is_gpu() ? "gpu" : kind == DeviceKind::cpu ? "cpu" : "accelerator";
}

const DeviceInfo& choose_device(const std::vector<DeviceInfo>& devices, const std::string& wish) {
    if (devices.empty())
        throw Error(Fault::device, "no OpenCL device was found. Install a driver: {}",
                    conventions::driver_advice);
    // A number too long to be an index may be part of a name, such as 4090.
    const auto index = wish.size() <= 2 ? parse_integer(wish) : std::nullopt;
    const DeviceInfo* best = nullptr;
    const auto rank = [](const DeviceInfo& device) {
        return std::pair{!device.unusable.empty(), device.kind};
    };
    for (const DeviceInfo& device : devices)
        if (index ? device.index == *index : matches(device, lower_case(wish)))
            if (!best || rank(device) < rank(*best))
                best = &device;
    if (best && best->unusable.empty())
        return *best;
    std::string list;
    for (const DeviceInfo& device : devices)
        list += fmt::format("\n  {}  {}  {} ({}){}", device.index, device.type_name(),
                            printable(device.name), printable(device.platform),
                            device.unusable.empty() ? "" : ": unusable, as " + device.unusable);
    throw Error(Fault::device, "no {}OpenCL device matches {}", best ? "usable " : "", quote(wish))
        .with_hint("these are the choices for {}:{}", Control::device, list);
}

} // namespace clfilter
