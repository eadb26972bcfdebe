#pragma once

#include <fmt/core.h>

#include <memory>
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

/// The file that an Error is about, as it is to be shown.
struct About {
    std::string path;
};

/// The one exception type. It is for the user, to whom `what` shows it as "PATH: MESSAGE; HINT".
/// Text that came from the user goes into it through `printable` or `quote`.
class Error : public std::runtime_error {
public:
    struct Parts {
        Fault fault = Fault::file;
        std::string path;    ///< Empty if it is about no one file.
        std::string message; ///< The cause.
        std::string hint;    ///< What to do about it, or empty.
    };

    explicit Error(const Parts& parts)
        : std::runtime_error(parts.path + (parts.path.empty() ? "" : ": ") + parts.message +
                             (parts.hint.empty() ? "" : "; ") + parts.hint),
          parts_(std::make_shared<const Parts>(parts)) {}
    template <typename... Args>
    Error(Fault fault, const About& about, fmt::format_string<Args...> format, Args&&... args)
        : Error(Parts{fault, about.path, fmt::format(format, std::forward<Args>(args)...)}) {}
    template <typename... Args>
    Error(Fault fault, fmt::format_string<Args...> format, Args&&... args)
        : Error(fault, About{}, format, std::forward<Args>(args)...) {}

    template <typename... Args>
    [[nodiscard]] Error with_hint(fmt::format_string<Args...> format, Args&&... args) const {
        return Error(Parts{fault(), parts_->path, parts_->message,
                           fmt::format(format, std::forward<Args>(args)...)});
    }

    [[nodiscard]] Fault fault() const { return parts_->fault; }
    [[nodiscard]] const Parts& parts() const { return *parts_; }

private:
    std::shared_ptr<const Parts> parts_; ///< Shared, so that a copy cannot throw.
};

} // namespace clfilter
