#include "runtime/assessment.hpp"

#include "base/text.hpp"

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

} // namespace

void settle_kernel(Runtime& runtime, KernelRequest& kernel, double timeout, const Call& call) {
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
    kernel.settle(std::move(*assessment));
}

} // namespace clfilter
