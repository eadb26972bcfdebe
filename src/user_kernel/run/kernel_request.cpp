#include "user_kernel/run/kernel_request.hpp"

#include "base/controls.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/subprocess.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "user_kernel/readings/readings.hpp"

namespace clfilter {
namespace {

/// An assessment holds only for the rules that gave it, so its key names this very build.
std::string build_stamp() {
    std::error_code unknown;
    const auto time = fs::last_write_time(own_program(), unknown);
    return fmt::format("assessment {} {}", time.time_since_epoch().count(),
                       fs::file_size(own_program(), unknown));
}

} // namespace

KernelRequest::KernelRequest(const std::string& text, const SourceOptions& options,
                             Reporter& reporter, const std::string& folder)
    : source_(load_kernel_source(text, options, folder)) {
    reporter.diagnostic(source_.program.warnings());
}

KernelRequest::Assessment KernelRequest::examine(Executor& executor, Binder& binder,
                                                 const FatalStages& fatal) {
    const auto hush = executor.reporter().hush(Chatter::trial);
    auto with_role = find_role(executor, binder, fatal);
    const Choice choice = with_role ? std::move(*with_role) : probe(executor, binder, fatal);
    if (executor.engine().device().is_simulator())
        return {choice.words.text()}; // It has no guard bands, and is slow.
    return {choice.words.text(), prove_binding(executor, binder, choice, fatal)};
}

std::optional<KernelRequest> KernelRequest::fixed_to(ImageSize size) const {
    const Tokens tokens = Outline(source_.program).reachable_from("");
    const auto has = [&](std::int64_t number) {
        return std::ranges::count(tokens, std::to_string(number)) > 0;
    };
    if (source_.given.find("@size") || source_.defaults.find("@size") ||
        !(has(size.width) || has(size.width - 1) || has(std::int64_t{size.width} * size.height)))
        return std::nullopt;
    KernelRequest fixed = *this;
    fixed.source_.given.set({"@size", fmt::format("{}x{}", size.width, size.height)});
    return fixed;
}

std::string KernelRequest::key_on(const DeviceInfo& device) const {
    return ProgramCache::key(
        device, source_.program.text,
        join({build_stamp(), source_.path, source_.defaults.text(), source_.given.text(),
              source_.build_options, to_wire(source_.context)},
             "\n"));
}

std::optional<KernelRequest::Assessment> KernelRequest::recall(const Engine& engine,
                                                               Reporter& reporter) const {
    const auto entry = engine.cache().load(key_on(engine.device()));
    if (!entry || entry->size() != 1)
        return std::nullopt;
    reporter.detail(printable(source_.path) + ": the verdict of its probes and trial is cached");
    return from_wire<Assessment>(entry->front());
}

KernelRequest::Assessment KernelRequest::assess(Executor& executor,
                                                const FatalStages& fatal) const {
    Binder binder(build_kernel(executor, source_));
    Assessment assessment = examine(executor, binder, fatal);
    if (fatal.empty() && !assessment.opinion.varies)
        executor.engine().cache().store(key_on(executor.engine().device()), {to_wire(assessment)});
    return assessment;
}

std::pair<Binding, Opinion> KernelRequest::bind(Executor& executor) const {
    Binder binder(build_kernel(executor, source_));
    const Assessment assessment = assessment_ ? *assessment_ : examine(executor, binder, {});
    return {binder.bind(Words::parse(assessment.words)), assessment.opinion};
}

Binding KernelRequest::bind_safely(Executor& executor) const {
    auto [binding, opinion] = bind(executor);
    binding.assumptions = opinion.assumptions;
    Reporter& reporter = executor.reporter();
    binding.reporter = &reporter;
    if (binding.inferred().size() > 0)
        reporter.diagnostic("binding: " + printable(shell_word(text_of(binding))) + "\n  " +
                            binding.in_words() + "\n");
    if (!opinion.refusal.empty())
        throw Error(Fault::kernel, "{}", opinion.refusal);
    for (const std::string& fault : opinion.faults)
        reporter.warning(fmt::format("{}; {} tells more", fault, Control::check_command));
    return binding;
}

std::string KernelRequest::text_of(const Binding& binding) const {
    return source_.path + binding.words.text();
}

} // namespace clfilter
