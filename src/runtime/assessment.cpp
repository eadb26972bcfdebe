#include "runtime/assessment.hpp"

#include "base/os/filesystem.hpp"
#include "base/text.hpp"
#include "codec/image_reader.hpp"

namespace clfilter {
namespace {

/// The process that runs the kernel gives the compiler's warnings, so the prober must not.
class DetailsOnly : public Reporter {
public:
    explicit DetailsOnly(Reporter& reporter) : reporter_(reporter) {}
    void detail(const std::string& text) override { reporter_.detail(text); }

private:
    Reporter& reporter_;
};

KernelRequest::Assessment assessment_of(Runtime& runtime, const KernelRequest& kernel,
                                        double timeout, const Call& call) {
    // The pictures are tiny, so a small part of the time for a real one is plenty.
    const Supervision supervision{printable(kernel.source().path),
                                  std::min(timeout, std::max(timeout / 6, 10.0))};
    auto assessment = runtime.ask(RecallKernel{kernel}, supervision, call);
    DetailsOnly quiet(call.reporter);
    AssessKernel request{kernel};
    for (int hangs = 0; !assessment;) {
        try {
            assessment = runtime.ask(request, supervision, {quiet, call.stop});
        } catch (const KernelDeath& death) {
            hangs += death.timed_out ? 1 : 0;
            const bool is_final = death.stage.starts_with(trial_stage);
            const std::string guess = is_final ? death.stage.substr(trial_stage.size()) : "";
            if (is_final || death.stage.empty() || hangs > 1 ||
                !request.fatal.insert(death.stage).second)
                throw Error(Fault::kernel, "{} (this was a trial on a small picture)",
                            under_guess(guess, death.what()))
                    .with_hint("{}", guess.empty()
                                         ? ""
                                         : "if that guess is wrong, state @layout, @range, "
                                           "@multiple or @size, or the arguments' values");
        }
    }
    return std::move(*assessment);
}

/// Whether it runs cleanly at the size of `picture`. It is then settled for that size.
bool settle_for_one_size(Runtime& runtime, KernelRequest& kernel, double timeout, const Call& call,
                         const Entry& picture) {
    // A pipe can be read only once.
    if (std::error_code absent; !picture.held && !fs::is_regular_file(picture.path, absent))
        return false;
    try {
        Reporter silent;
        const Extent extent = ImageReader(picture.path, {.held = picture.held}, silent).extent();
        auto fixed = kernel.fixed_to({extent.width, extent.height});
        if (!fixed)
            return false;
        const auto assessment = assessment_of(runtime, *fixed, timeout, call);
        if (!assessment.opinion.refusal.empty())
            return false;
        kernel = std::move(*fixed);
        kernel.settle(assessment);
        return true;
    } catch (const Error&) {
        return false; // The first refusal stands.
    }
}

} // namespace

void settle_kernel(Runtime& runtime, KernelRequest& kernel, double timeout, const Call& call,
                   const Entry& picture) {
    try {
        const auto assessment = assessment_of(runtime, kernel, timeout, call);
        if (assessment.opinion.refusal.empty() ||
            !settle_for_one_size(runtime, kernel, timeout, call, picture))
            kernel.settle(assessment);
    } catch (const Error& error) {
        if (error.fault() != Fault::kernel ||
            !settle_for_one_size(runtime, kernel, timeout, call, picture))
            throw;
    }
}

} // namespace clfilter
