#pragma once

#include "base/loss.hpp"

#include <memory>
#include <stop_token>
#include <string>

namespace clfilter {

/// What a driver writes straight to the standard streams.
enum class Chatter {
    compiler, ///< Such as PoCL's "1 error generated.", of a log that is reported anyway.
    trial,    ///< A kernel's printf, in launches that only test it.
    kernel,   ///< A kernel's printf, in any launch.
};

/// Where the layers below the command line send what is not a result or an error. It is called from
/// any thread. This base class discards everything.
class Reporter {
public:
    virtual ~Reporter() = default;

    /// Something that the user should know. A text is shown once, however often it is reported.
    virtual void warning(const std::string& /*text*/) {}
    /// Of the file that is being read or written. The same one may be reported again.
    virtual void loss(const Loss& /*loss*/) {}
    /// A remark on the user's source that has its own `file:line:column` heading.
    virtual void diagnostic(const std::string& /*text*/) {}
    /// For those who ask for more.
    virtual void detail(const std::string& /*text*/) {}
    /// Says what keeps the user waiting, for as long as the result lives.
    [[nodiscard]] virtual std::shared_ptr<void> busy(const std::string& /*text*/) {
        return nullptr;
    }
    [[nodiscard]] virtual bool shows_kernel_printf() const { return false; }
    /// Announces chatter for as long as the result lives, so that it can be kept from the user.
    [[nodiscard]] virtual std::shared_ptr<void> hush(Chatter /*kind*/) { return nullptr; }
};

/// Ends a call that its caller has stopped. No output that was not in place by then appears.
struct Cancelled : std::exception {
    [[nodiscard]] const char* what() const noexcept override { return "the work was cancelled"; }
};

/// What comes with each call for work, since an engine and a runtime serve many.
struct Call {
    Call(Reporter& reporter, std::stop_token stop = {})
        : reporter(reporter), stop(std::move(stop)) {}

    void throw_if_cancelled() const {
        if (stop.stop_requested())
            throw Cancelled();
    }

    Reporter& reporter;
    std::stop_token stop;
};

} // namespace clfilter
