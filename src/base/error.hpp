#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>

namespace clfilter {

/// What went wrong, as far as a caller can act on it. The command line has an exit code for each.
enum class Fault {
    file,   ///< An image could not be read or written.
    usage,  ///< The request is wrong.
    kernel, ///< A kernel could not be sanitized, built, bound or run.
    device, ///< There is no usable OpenCL device.
};

/// The one exception type. Its message is for the user: it names the file, the cause and the
/// remedy. Text that came from the user goes into it through `printable` or `quote`.
class Error : public std::runtime_error {
public:
    template <typename... Args>
    Error(Fault fault, fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), fault_(fault) {}

    [[nodiscard]] Fault fault() const { return fault_; }

private:
    Fault fault_;
};

} // namespace clfilter
