#pragma once

#include "user_kernel/check/doubts.hpp"

namespace clfilter {

/// A user's kernel that is asked for as a filter.
class KernelRequest {
public:
    /// See `load_kernel_source`. The sanitizer's warnings go to `reporter`.
    KernelRequest(const std::string& text, const SourceOptions& options, Reporter& reporter,
                  const std::string& folder = "");

    [[nodiscard]] const KernelSource& source() const { return source_; }
    /// Call before it is settled or bound.
    ChainContext& context() { return source_.context; }

    /// Probes the kernel and makes its guarded trial, in child processes (`run_isolated`), unless
    /// the cache has their assessment.
    void settle(const EngineOptions& options, double timeout, Reporter& reporter);
    /// Whether it is settled, or the cache has its assessment on the device that `options` come to.
    /// This starts the driver, so only a child process may call it.
    bool recall(const EngineOptions& options, Reporter& reporter);

    /// Builds and binds it. If it is not settled, the probes run in this process.
    [[nodiscard]] std::pair<Binding, Opinion> bind(Executor& executor) const;
    /// The same, but it reports what was inferred and what is doubtful, and throws any refusal.
    [[nodiscard]] Binding bind_safely(Executor& executor) const;
    /// `FILE.cl:...` with all the binding's words.
    [[nodiscard]] std::string text_of(const Binding& binding) const;

private:
    /// What the probes and the trial found.
    struct Assessment {
        std::string words; ///< The winning candidate's.
        Opinion opinion;

        static auto fields(auto& self) { return std::tie(self.words, self.opinion); }
    };

    [[nodiscard]] std::string key_on(const DeviceInfo& device) const;
    static Assessment examine(Executor& executor, Binder& binder, const FatalStages& fatal);

    KernelSource source_;
    std::optional<Assessment> assessment_;
};

} // namespace clfilter
