#pragma once

#include "runtime/runtime.hpp"
#include "user_kernel/host/host_program.hpp"
#include "user_kernel/run/kernel_request.hpp"

namespace clfilter {

/// A request for the text of a host program.
struct WriteHost {
    using Reply = std::string;

    KernelRequest kernel; ///< Settled.
    HostLanguage language = HostLanguage::cpp;

    Reply serve(Runtime& runtime, const Call& call) const {
        Executor executor(runtime.device(call).engine, call);
        const Binding binding = kernel.bind_safely(executor);
        if (const auto warning =
                warning_of(binding.kernel->entry.label, binding.in_words(), binding.assumptions))
            call.reporter.warning(*warning);
        const HostPlan plan(binding, language);
        return language == HostLanguage::cpp ? cpp_host(plan) : python_host(plan);
    }
};

} // namespace clfilter
