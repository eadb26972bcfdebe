#pragma once

#include "engine/engine.hpp"
#include "engine/guarded_buffer.hpp"
#include "engine/pass_runner.hpp"
#include "engine/transfer.hpp"
#include "image/image.hpp"

#include <set>
#include <unordered_map>

namespace clfilter {

struct RunOptions {
    PixelRules rules;
    std::optional<Shape> shape; ///< Nothing for the one that suits the device.
    int strip_rows = 0;         ///< 0 for a height that suits the device and the chain.
    /// If set, each value is poisoned and lies between guard bands, and a breach is a kernel Error.
    std::optional<std::uint64_t> guard_seed;
};

/// Runs images through an engine, one after another. It belongs to one thread, and keeps its queue,
/// kernels, buffers and tables from one image to the next.
class Executor {
public:
    Executor(Engine& engine, Call call, Queue::Timing timing = Queue::Timing::off);

    [[nodiscard]] Engine& engine() const { return engine_; }
    [[nodiscard]] const Call& call() const { return call_; }
    [[nodiscard]] Reporter& reporter() const { return call_.reporter; }
    [[nodiscard]] Queue& queue() { return queue_; }
    [[nodiscard]] Transfer& transfer() { return transfer_; }
    /// See Engine. They last for as long as the executor.
    std::vector<const Program*> builtin_programs(const std::vector<ProgramRequest>& requests);
    const Program& user_program(const std::string& name, const std::string& text,
                                const std::string& options);
    Kernel& kernel(const Program& program, const std::string& name);

    struct BoundKernel {
        const Program* program = nullptr;
        Kernel* kernel = nullptr;
        const Signature* signature = nullptr;
    };
    /// Where the caller keeps what it has looked up under `key`. It is empty at first.
    BoundKernel& remembered(const std::string& key) { return remembered_[key]; }

    /// An empty graph for this device. For one whose plans may wait, see Execution.
    [[nodiscard]] Graph new_graph(const RunOptions& options, Graph::Evaluator evaluator = {}) const;
    /// The plan finds the images of `options.rules.named` by their names.
    /// It finds `files` by their paths.
    Image run(const Plan& plan, const Image& image, const RunOptions& options,
              const NamedImages& files = {});
    /// Those of the latest `run`.
    [[nodiscard]] const std::vector<Doubt>& doubts() const { return doubts_; }

    /// A buffer between bands of `band_size`, from `make`. On a GPU, where that is slow, one that
    /// an earlier image had under the same `name` serves again, with its bands as they are.
    std::shared_ptr<GuardedBuffer> guarded(const std::string& name, std::size_t size,
                                           std::size_t band_size,
                                           const std::function<GuardedBuffer()>& make);
    /// A few bytes with undefined content, which serve again once nothing else refers to them.
    std::shared_ptr<const Buffer> small_buffer(std::size_t size);

    /// The buffers and tables that it keeps for the next image.
    [[nodiscard]] Footprint kept() const;
    void free_kept();
    /// Keeps the buffers that an earlier executor of the engine has left, if there are any.
    void take_spare_buffers();
    void leave_spare_buffers() noexcept;

private:
    friend class Execution;

    struct KeptTable {
        std::shared_ptr<const Buffer> buffer;
        bool is_in_use = false; ///< By the current image.
    };

    /// A buffer of at least `size` bytes for a node's output.
    Buffer node_buffer(NodeId node, std::size_t size);
    const Buffer& table(const Table& table);
    /// Call once an image has all of its tables.
    void trim_tables();

    Engine& engine_;
    Call call_;
    std::set<Engine::SharedProgram> programs_;
    Queue queue_;
    Transfer transfer_;
    std::map<std::pair<const Program*, std::string>, Kernel> kernels_;
    std::unordered_map<std::string, BoundKernel> remembered_;
    NodeBuffers kept_buffers_;
    std::map<std::string, KeptTable> kept_tables_;
    std::multimap<std::string, std::shared_ptr<GuardedBuffer>> kept_guarded_;
    std::vector<std::shared_ptr<const Buffer>> small_buffers_;
    std::vector<Doubt> doubts_;
};

} // namespace clfilter
