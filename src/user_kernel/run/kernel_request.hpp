#pragma once

#include "user_kernel/check/proof.hpp"

namespace clfilter {

/// A user's kernel that is asked for as a filter.
class KernelRequest {
public:
    /// What the probes and the trial found.
    struct Assessment {
        std::string words; ///< The winning candidate's.
        Opinion opinion;
    };

    KernelRequest() = default;
    /// See `load_kernel_source`. The sanitizer's warnings go to `reporter`.
    KernelRequest(const std::string& text, const SourceOptions& options, Reporter& reporter,
                  const std::string& folder = "");

    [[nodiscard]] const KernelSource& source() const { return source_; }
    /// Call before it is settled or bound.
    ChainContext& context() { return source_.context; }

    /// This kernel for pictures of `size` alone, if its source has that size in figures.
    [[nodiscard]] std::optional<KernelRequest> fixed_to(ImageSize size) const;

    /// What the cache has for the engine's device.
    [[nodiscard]] std::optional<Assessment> recall(const Engine& engine, Reporter& reporter) const;
    /// Probes the kernel, makes its guarded trial, and caches the outcome unless chance may have
    /// had a part in it. The kernel may crash.
    [[nodiscard]] Assessment assess(Executor& executor, const FatalStages& fatal) const;
    void settle(Assessment assessment) { assessment_ = std::move(assessment); }

    /// Builds and binds it. If it is not settled, the probes run in this process.
    [[nodiscard]] std::pair<Binding, Opinion> bind(Executor& executor) const;
    /// The same, but it reports what was inferred and what is doubtful, and throws any refusal.
    [[nodiscard]] Binding bind_safely(Executor& executor) const;
    /// `FILE.cl:...` with all the binding's words.
    [[nodiscard]] std::string text_of(const Binding& binding) const;

    static auto fields(auto& self) { return std::tie(self.source_, self.assessment_); }

private:
    [[nodiscard]] std::string key_on(const DeviceInfo& device) const;
    static Assessment examine(Executor& executor, Binder& binder, const FatalStages& fatal);

    KernelSource source_;
    std::optional<Assessment> assessment_;
};

} // namespace clfilter
