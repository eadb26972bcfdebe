#pragma once

#include "base/reporter.hpp"
#include "engine/builtin_kernels.hpp"
#include "engine/tables.hpp"
#include "graph/footprint.hpp"
#include "graph/rules.hpp"
#include "opencl/program.hpp"

#include <future>
#include <mutex>

namespace clfilter {

struct EngineOptions {
    std::string device = "auto";
    std::string cache_folder; ///< Empty for no cache.
    const SourceTree* kernels = &builtin_kernels();
    /// A program that calls `serve_compile_requests`. If empty, this process compiles everything.
    std::string compile_helper;
};

/// kernels/NAME.cl, compiled with `defines`.
struct ProgramRequest {
    std::string name;
    std::vector<std::string> defines;
    std::string users_text; ///< If there is any, a build error is laid to it.
    bool is_shared = false; ///< Whether it is rewritten as shared/entry_point.hpp says.

    [[nodiscard]] std::string kernel() const { return name.substr(name.find('/') + 1); }
};

/// A device and the programs and tables made for it, each once. All threads share one.
class Engine {
public:
    Engine(const EngineOptions& options, Reporter& reporter);

    [[nodiscard]] const Context& context() const { return context_; }
    [[nodiscard]] const DeviceInfo& device() const { return context_.info(); }
    [[nodiscard]] Reporter& reporter() const { return reporter_; }
    [[nodiscard]] TableStore& tables() { return tables_; }
    [[nodiscard]] DeviceTraits traits() const;
    /// The shape that suits the device.
    [[nodiscard]] Shape shape() const { return device().is_gpu() ? Shape::gpu : Shape::cpu; }

    /// A program for each request. Those that must be compiled are compiled side by side.
    std::vector<const Program*> builtin_programs(const std::vector<ProgramRequest>& requests);
    /// A user's sanitized `text`. A BuildError if the compiler refuses it.
    const Program& user_program(const std::string& name, const std::string& text,
                                const std::string& options = "");

private:
    /// Has `unbuilt_` hold the source of each program that is not built. It unlocks meanwhile.
    void load_sources(const std::vector<std::string>& keys,
                      const std::vector<ProgramRequest>& requests,
                      std::unique_lock<std::mutex>& lock);
    [[nodiscard]] ProgramText source_of(const ProgramRequest& request) const;
    [[nodiscard]] std::string builtin_options() const;
    [[nodiscard]] bool is_cached(const std::string& text, const std::string& options) const;
    void build_builtin(const std::string& key, const ProgramRequest& request,
                       const ProgramText& source);
    const Program& build(const std::string& key, const std::string& label, const std::string& text,
                         const std::string& options);

    Reporter& reporter_;
    const SourceTree& kernels_;
    std::string compile_helper_;
    ProgramCache cache_;
    Context context_;
    TableStore tables_;
    std::mutex mutex_;
    std::map<std::string, Program> programs_;
    std::map<std::string, std::shared_future<ProgramText>> unbuilt_;
    std::size_t loaders_ = 0;
};

} // namespace clfilter
