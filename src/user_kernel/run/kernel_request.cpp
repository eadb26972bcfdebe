#include "user_kernel/run/kernel_request.hpp"

#include "base/controls.hpp"
#include "base/hash.hpp"
#include "base/os/worker_process.hpp"
#include "base/text.hpp"

#include <filesystem>

namespace clfilter {
namespace {

/// An assessment holds only for the rules that gave it, so its key names this very build.
std::string build_stamp() {
    std::error_code unknown;
    const auto time = std::filesystem::last_write_time("/proc/self/exe", unknown);
    return fmt::format("assessment {} {}", time.time_since_epoch().count(),
                       std::filesystem::file_size("/proc/self/exe", unknown));
}

/// The process that runs the kernel gives the compiler's warnings, so the prober must not.
class DetailsOnly : public Reporter {
public:
    explicit DetailsOnly(Reporter& reporter) : reporter_(reporter) {}
    void detail(const std::string& text) override { reporter_.detail(text); }
    std::shared_ptr<void> hush(Chatter kind) override { return reporter_.hush(kind); }

private:
    Reporter& reporter_;
};

} // namespace

KernelRequest::KernelRequest(const std::string& text, const SourceOptions& options,
                             Reporter& reporter, const std::string& folder)
    : source_(load_kernel_source(text, options, folder)) {
    reporter.diagnostic(source_.program.warnings());
}

KernelRequest::Assessment KernelRequest::examine(Executor& executor, Binder& binder,
                                                 const FatalStages& fatal) {
    const auto hush = executor.engine().reporter().hush(Chatter::trial);
    const Words words = probe(executor, binder, fatal);
    if (executor.engine().device().is_simulator())
        return {words.text()}; // It has no guard bands, and is slow.
    return {words.text(), judge_binding(executor, binder, words, fatal)};
}

std::string KernelRequest::key_on(const DeviceInfo& device) const {
    return ProgramCache::key(
        device, source_.program.text,
        join({build_stamp(), source_.path, source_.defaults.text(), source_.given.text(),
              source_.build_options, source_.context.text(),
              source_.context.precedes_kernel ? "before" : "last"},
             "\n"));
}

bool KernelRequest::recall(const EngineOptions& options, Reporter& reporter) {
    if (assessment_ || options.cache_folder.empty())
        return assessment_.has_value();
    const auto entry = ProgramCache(options.cache_folder)
                           .load(key_on(choose_device(list_devices(), options.device)));
    if (!entry || entry->size() != 1)
        return false;
    reporter.detail(printable(source_.path) + ": the verdict of its probes and trial is cached");
    from_wire(entry->front(), assessment_.emplace());
    return true;
}

void KernelRequest::settle(const EngineOptions& options, double timeout, Reporter& reporter) {
    // The pictures are tiny, so a small part of the time for a real one is plenty.
    const Supervision supervision{printable(source_.path),
                                  std::min(timeout, std::max(timeout / 6, 10.0))};
    FatalStages fatal;
    const auto work = [&] {
        if (!recall(options, reporter)) {
            DetailsOnly quiet(reporter);
            Engine engine(options, quiet);
            Executor executor(engine);
            Binder binder(build_kernel(executor, source_));
            assessment_ = examine(executor, binder, fatal);
            ProgramCache(options.cache_folder)
                .store(key_on(engine.device()), {to_wire(*assessment_)});
        }
        return *assessment_;
    };
    for (int hangs = 0; !assessment_;) {
        try {
            assessment_ = run_isolated(supervision, work);
        } catch (const KernelDeath& death) {
            hangs += death.timed_out ? 1 : 0;
            const bool is_final = death.stage.starts_with(trial_stage);
            const std::string guess = is_final ? death.stage.substr(trial_stage.size()) : "";
            if (is_final || death.stage.empty() || hangs > 1 || !fatal.insert(death.stage).second)
                throw Error(Fault::kernel, "{} (this was a trial on a small picture)",
                            under_guess(guess, death.what()))
                    .with_hint("{}", guess.empty()
                                         ? ""
                                         : "if that guess is wrong, state @layout, @range, "
                                           "@multiple or @size, or the arguments' values");
        }
    }
}

std::pair<Binding, Opinion> KernelRequest::bind(Executor& executor) const {
    Binder binder(build_kernel(executor, source_));
    const Assessment assessment = assessment_ ? *assessment_ : examine(executor, binder, {});
    return {binder.bind(Words::parse(assessment.words)), assessment.opinion};
}

Binding KernelRequest::bind_safely(Executor& executor) const {
    auto [binding, opinion] = bind(executor);
    binding.doubts_of_shades = opinion.doubts_of_shades;
    Reporter& reporter = executor.engine().reporter();
    if (binding.inferred().size() > 0)
        reporter.diagnostic("binding: " + printable(shell_word(text_of(binding))) + "\n");
    if (!opinion.refusal.empty())
        throw Error(Fault::kernel, "{}", opinion.refusal);
    for (const std::string& fault : opinion.faults)
        reporter.warning(fmt::format("{}; {} tells more", fault, Control::check_command));
    for (const std::string& doubt : opinion.doubts)
        reporter.warning(doubt);
    return binding;
}

std::string KernelRequest::text_of(const Binding& binding) const {
    return source_.path + binding.words.text();
}

} // namespace clfilter
