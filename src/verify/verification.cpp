#include "verify/verification.hpp"

#include "base/os/worker_process.hpp"
#include "base/text.hpp"
#include "verify/diff_pictures.hpp"
#include "verify/jpeg_cases.hpp"

namespace clfilter {
namespace {

TestedDevice tested(const DeviceInfo& device) {
    return {device.name, device.platform, device.index};
}

Sweep sweep_for(const std::string& subject, Sweep sweep) {
    sweep.photographs = true;
    if (const std::size_t colon = subject.find(':'); colon != std::string::npos)
        sweep.settings = subject.substr(colon + 1);
    return sweep;
}

Verdict verify_kernel(const KernelTest& test, const VerifyOptions& options, double timeout,
                      Reporter& reporter) {
    std::vector<FilterText> filters;
    for (const FilterText& part : test.subject)
        std::ranges::move(filters_in(part), std::back_inserter(filters));
    ChainRequest request(filters, test.source, reporter);
    if (!std::holds_alternative<LaunchRequest>(test.reference))
        request.settle(options.engine, timeout, reporter);
    std::optional<ChainRequest> other;
    if (const auto* against = std::get_if<FilterText>(&test.reference)) {
        // A flag for the compiler is then tested against the kernel without it.
        SourceOptions source = test.source;
        source.build_options.clear();
        other.emplace(filters_in(*against), source, reporter)
            .settle(options.engine, timeout, reporter);
    }
    return run_isolated(request.supervision(timeout), [&] {
        Engine engine(options.engine, reporter);
        Executor executor(engine);
        Verdict verdict = run_kernel_test(executor, request, other ? &*other : nullptr, test);
        write_diff_pictures(options.diff_folder, test.name, verdict);
        return verdict;
    });
}

} // namespace

bool has_cases(const std::string& subject, const Sweep& sweep) {
    return subject == jpeg_subject
               ? !make_jpeg_cases(sweep_for(subject, sweep)).empty()
               : !make_cases(*filter_of(subject), sweep_for(subject, sweep)).empty();
}

void verify_filters(const std::vector<std::string>& subjects, const Sweep& sweep,
                    const VerifyOptions& options, Reporter& reporter, VerdictListener& listener) {
    for (const std::string& subject : subjects)
        if (!has_cases(subject, sweep))
            throw Error(Fault::usage, "{} has no such case", printable(subject));
    Engine engine(options.engine, reporter);
    Executor executor(engine);
    listener.begin(tested(engine.device()));
    for (const std::string& subject : subjects) {
        const Verdict verdict =
            subject == jpeg_subject
                ? verify_jpeg(executor, make_jpeg_cases(sweep_for(subject, sweep)))
                : verify_filter(executor, filter_of(subject), sweep_for(subject, sweep));
        write_diff_pictures(options.diff_folder, subject, verdict);
        listener.judged(subject, verdict);
    }
}

void verify_kernels(const std::vector<KernelTest>& tests, bool is_suite,
                    const VerifyOptions& options, double timeout, Reporter& reporter,
                    VerdictListener& listener) {
    listener.begin(run_isolated({"the driver", timeout},
                                [&] { return tested(Context(options.engine.device).info()); }));
    for (const KernelTest& test : tests) {
        Verdict verdict;
        try {
            verdict = verify_kernel(test, options, timeout, reporter);
        } catch (const Error& error) {
            if (!is_suite || error.fault() == Fault::device)
                throw;
            verdict = single_failure(test.name, "every input", error.what());
        }
        listener.judged(test.name, verdict);
    }
}

} // namespace clfilter
