#pragma once

#include "batch/listing.hpp"
#include "filters/chain.hpp"
#include "filters/recipe.hpp"
#include "runtime/runtime.hpp"
#include "runtime/stage.hpp"
#include "user_kernel/run/kernel_request.hpp"

#include <set>

namespace clfilter {

/// A chain that can run over pictures in memory.
struct BoundChain {
    Plan plan;
    NamedImages files;            ///< The pictures that it names by their paths.
    std::vector<Binding> kernels; ///< The users', in its order.
};

/// The filters of a command line, checked as far as that can be done without a device.
class ChainRequest {
public:
    ChainRequest() = default;
    /// Parses the built-in filters, checks the names that they use, and sanitizes the users'
    /// kernels. With `labels`, its pictures will be class numbers.
    ChainRequest(const std::vector<FilterText>& filters, const SourceOptions& options,
                 Reporter& reporter, bool labels = false);

    /// The files that it takes pictures from.
    [[nodiscard]] const std::set<std::string>& pictures() const { return pictures_; }
    /// A digest of the masks and the tables that its built-in filters have read.
    [[nodiscard]] std::string tables() const;
    /// Its further outputs, in its order.
    [[nodiscard]] const std::vector<Saving>& savings() const { return savings_; }

    /// Whether it has only built-in filters with `Filter::is_local`, and no further pictures.
    [[nodiscard]] bool is_local() const;
    /// At least one. Each but the last has a projection.
    [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }

    /// By what factor the decoder may shrink a picture of this extent.
    [[nodiscard]] int most_shrinking(const Extent& source) const;

    /// Nothing if it has a user's kernel, which has no plan before it is bound.
    [[nodiscard]] std::optional<Chain> builtin_chain() const;
    /// Builds and binds the users' kernels.
    [[nodiscard]] Chain bind(Executor& executor) const;

    /// The same, and it reads the files. Unless it is to bind `safely`, nothing is reported or
    /// refused.
    [[nodiscard]] BoundChain bind_in_memory(Executor& executor, bool safely = true) const;

    [[nodiscard]] std::vector<const KernelRequest*> kernels() const;
    /// For a worker that runs it.
    [[nodiscard]] Supervision supervision(double timeout) const;
    /// See `settle_kernel`.
    void settle(Runtime& runtime, double timeout, const Call& call, const Entry& picture = {});

    static auto fields(auto& self) {
        auto& [steps, context, input, stages, pictures, savings] = self;
        return std::tie(steps, context, input, stages, pictures, savings);
    }

private:
    void take_links(const Step& step);
    void add(const FilterText& filter, const SourceOptions& options, Reporter& reporter,
             bool labels);
    void add_kernel(KernelRequest kernel);
    Chain bind(Executor& executor, bool safely, std::vector<Binding>& bindings) const;

    std::vector<std::variant<SendableStep, KernelRequest>> steps_;
    ChainContext context_; ///< For the next step.
    bool uses_input_ = false;
    std::vector<Stage> stages_{Stage()};
    std::set<std::string> pictures_;
    std::vector<Saving> savings_;
};

} // namespace clfilter
