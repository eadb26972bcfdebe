#include "verify/verification.hpp"

#include "base/os/paths.hpp"
#include "base/text.hpp"
#include "verify/diff_pictures.hpp"

namespace clfilter {
namespace {

Sweep sweep_for(const std::string& subject, Sweep sweep) {
    sweep.photographs = sweep.meanings = true;
    if (const std::size_t colon = split_at_colons(subject)[0].size(); colon < subject.size())
        sweep.settings = subject.substr(colon + 1);
    return sweep;
}

Verdict verify_kernel(Runtime& runtime, VerifyKernel request, const KernelTesting& testing,
                      const Call& call) {
    const double timeout = testing.timeout;
    const KernelTest& test = request.test;
    request.subject = ChainRequest(filters_in_all(test.subject), test.source, call.reporter);
    const auto* golden = std::get_if<Golden>(&test.reference);
    if (!std::holds_alternative<LaunchRequest>(test.reference))
        request.subject.settle(runtime, timeout, call,
                               {golden                ? golden->input
                                : test.inputs.empty() ? ""
                                                      : test.inputs[0]});
    if (const auto* against = std::get_if<FilterText>(&test.reference)) {
        // A flag for the compiler is then tested against the kernel without it.
        SourceOptions source = test.source;
        source.build_options.clear();
        request.other.emplace(filters_in(*against), source, call.reporter)
            .settle(runtime, timeout, call);
    }
    Verdict verdict = runtime.ask(request, request.subject.supervision(timeout), call);
    if (!test.deep)
        return verdict;
    std::vector<std::string> errors;
    for (const Finding& finding : testing.check_deeply(test, request.subject))
        if (finding.severity == Severity::error)
            errors.push_back(finding.message);
    ++verdict.cases;
    if (!errors.empty())
        verdict.add(single_failure(test.name, "the deep check", join(errors, "\n")).failures[0]);
    return verdict;
}

} // namespace

TestedDevice NameDevice::serve(Runtime& runtime, const Call& call) {
    const DeviceInfo& device = runtime.device(call).engine.device();
    return {device.name, device.platform, device.index};
}

Verdict VerifyKernel::serve(Runtime& runtime, const Call& call) const {
    Executor executor(runtime.device(call).engine, call);
    Verdict verdict = run_kernel_test(executor, subject, other ? &*other : nullptr, test);
    write_diff_pictures(diff_folder, test.name, verdict);
    return verdict;
}

std::vector<Image> DrawTestPictures::serve(Runtime& runtime, const Call& call) const {
    Executor executor(runtime.device(call).engine, call);
    return test_pictures(executor, subject, test);
}

bool has_cases(const std::string& subject, const Sweep& sweep) {
    const Sweep own = sweep_for(subject, sweep);
    return subject == jpeg_subject      ? !make_jpeg_cases(own).empty()
           : subject == deflate_subject ? !make_deflate_cases(own).empty()
                                        : !make_cases(*filter_of(subject), own).empty();
}

void verify_filters(Runtime& runtime, const std::vector<std::string>& subjects, const Sweep& sweep,
                    const std::string& diff_folder, const Call& call, VerdictListener& listener) {
    for (const std::string& subject : subjects)
        if (!has_cases(subject, sweep))
            throw Error(Fault::usage, "{} has no such case", printable(subject));
    Executor executor(runtime.device(call).engine, call);
    listener.begin(NameDevice::serve(runtime, call));
    for (const std::string& subject : subjects) {
        const Sweep own = sweep_for(subject, sweep);
        const Verdict verdict =
            subject == jpeg_subject      ? verify_jpeg(executor, make_jpeg_cases(own))
            : subject == deflate_subject ? verify_deflate(executor, make_deflate_cases(own))
                                         : verify_filter(executor, filter_of(subject), own);
        write_diff_pictures(diff_folder, subject, verdict);
        listener.judged(subject, verdict);
    }
}

void verify_kernels(Runtime& runtime, const std::vector<KernelTest>& tests,
                    const KernelTesting& testing, const Call& call, VerdictListener& listener) {
    listener.begin(runtime.ask(NameDevice(), {"the driver", testing.timeout}, call));
    // A fault of the kernel that all are held against is the fault of none of them.
    if (const auto* against =
            testing.shares_reference ? std::get_if<FilterText>(&tests.at(0).reference) : nullptr) {
        KernelTest own = tests[0];
        own.subject = {*against};
        own.sweep.only_case = 1;
        own.deep = false;
        verify_kernel(runtime, {own}, testing, call);
    }
    for (const KernelTest& test : tests) {
        Verdict verdict;
        try {
            verdict = verify_kernel(runtime, {test, testing.diff_folder}, testing, call);
        } catch (const Error& error) {
            if (!testing.goes_on || error.fault() == Fault::device)
                throw;
            verdict = single_failure(test.name, "every input", error.what());
        }
        listener.judged(test.name, verdict);
    }
}

} // namespace clfilter
