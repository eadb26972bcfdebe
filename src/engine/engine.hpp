#pragma once

#include "base/reporter.hpp"
#include "base/sizes.hpp"
#include "base/spare_blocks.hpp"
#include "engine/builtin_kernels.hpp"
#include "engine/spare_buffers.hpp"
#include "engine/tables.hpp"
#include "graph/footprint.hpp"
#include "graph/rules.hpp"
#include "opencl/program.hpp"

#include <future>
#include <mutex>

namespace clfilter {

struct EngineOptions {
    std::string device = "auto";
    std::string cache_folder;            ///< Empty for no cache.
    const SourceTree* kernels = nullptr; ///< In place of the built-in ones.
    /// A program whose workers serve a CompileRequest. If empty, this process compiles everything.
    std::string compile_helper;
};

/// kernels/NAME.cl, compiled with `defines`.
struct ProgramRequest {
    std::string name;
    std::vector<std::string> defines;
    std::string users_text; ///< If there is any, a build error is laid to it.
    bool is_shared = false; ///< Whether it gets the entry point of shared/entry_point.hpp.

    [[nodiscard]] std::string kernel() const { return name.substr(name.find('/') + 1); }
};

/// A device and the programs and tables made for it, each once. All threads and calls share one.
class Engine {
public:
    /// `reporter` hears only of the opening.
    Engine(const EngineOptions& options, Reporter& reporter);

    [[nodiscard]] const Context& context() const { return context_; }
    [[nodiscard]] const DeviceInfo& device() const { return context_.info(); }
    [[nodiscard]] const ProgramCache& cache() const { return cache_; }
    [[nodiscard]] TableStore& tables() { return tables_; }
    /// To pin and unpin the windows of a job's lanes takes as long as a thousand small pictures.
    [[nodiscard]] SpareBlocks& pinned() { return *pinned_; }
    [[nodiscard]] SpareBuffers& spare_buffers() { return spare_buffers_; }
    /// Frees both.
    void free_spare();
    [[nodiscard]] DeviceTraits traits() const;
    /// The shape that suits the device.
    [[nodiscard]] Shape shape() const { return device().is_gpu() ? Shape::gpu : Shape::cpu; }

    using SharedProgram = std::shared_ptr<const Program>;

    /// A program for each request. Those that must be compiled are compiled side by side. A call
    /// whose programs are built never waits for another's compiler.
    std::vector<SharedProgram> builtin_programs(const std::vector<ProgramRequest>& requests,
                                                const Call& call);

    /// A user's sanitized `text`. A BuildError if the compiler refuses it.
    SharedProgram user_program(const std::string& name, const std::string& text,
                               const std::string& options, Reporter& reporter);

    /// Past so many programs, it drops those that were used longest ago and that nobody holds.
    static constexpr std::size_t most_programs = 256;

private:
    /// A program that has been asked for. It has its source until it is built.
    struct Slot {
        std::shared_future<ProgramText> source;
        SharedProgram program;
        std::size_t last_use = 0;
    };

    /// A copy of the key's slot. `request`, unless it is null, gives a new one its source.
    Slot slot_of(const std::string& key, const ProgramRequest* request);
    [[nodiscard]] ProgramText source_of(const ProgramRequest& request) const;
    [[nodiscard]] std::string builtin_options() const;
    [[nodiscard]] bool is_cached(const std::string& text, const std::string& options) const;
    // The caller of these holds `building_`.
    SharedProgram build_builtin(const std::string& key, const ProgramRequest& request,
                                const ProgramText& source, Reporter& reporter);
    SharedProgram build(const std::string& key, const std::string& label, const std::string& text,
                        const std::string& options, Reporter& reporter);

    const SourceTree& kernels_;
    std::string compile_helper_;
    ProgramCache cache_;
    Context context_;
    TableStore tables_;
    std::shared_ptr<SpareBlocks> pinned_ =
        std::make_shared<SpareBlocks>(SpareBlocks::Most{.bytes = 64 * mebibyte});
    SpareBuffers spare_buffers_;
    std::mutex building_; ///< A driver builds one program at a time anyway.
    std::mutex mutex_;    ///< For what follows, and held only for a moment.
    std::map<std::string, Slot> slots_;
    std::size_t uses_ = 0;
    std::atomic<std::size_t> loaders_ = 0;
};

} // namespace clfilter
