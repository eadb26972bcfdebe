#include "engine/executor.hpp"

#include "base/sizes.hpp"
#include "engine/execution.hpp"

#include <deque>

namespace clfilter {
namespace {

/// Larger buffers go with their image. To free one stops all work on a GPU.
std::size_t largest_kept_buffer(const DeviceInfo& device) {
    return (device.shares_host_memory ? 32 : 256) * mebibyte;
}

/// Tables that the latest image did not use stay up to these bounds, for one of another format.
constexpr std::size_t most_idle_table_bytes = mebibyte;
constexpr int most_idle_tables = 32;

} // namespace

Executor::Executor(Engine& engine, Call call, Queue::Timing timing)
    : engine_(engine), call_(std::move(call)), queue_(engine.context(), timing),
      transfer_(engine.context(), queue_) {}

Graph Executor::new_graph(const RunOptions& options, Graph::Evaluator evaluator) const {
    return {options.rules, options.shape.value_or(engine_.shape()), std::move(evaluator)};
}

Image Executor::run(const Plan& plan, const Image& image, const RunOptions& options,
                    const NamedImages& files) {
    const NamedImages none;
    const NamedImages& named = options.rules.named ? *options.rules.named : none;
    std::deque<MemorySource> images;
    std::vector<RowSource*> sources{&images.emplace_back(image.rows())};
    for (const NamedImages* others : {&named, &files})
        for (const auto& [name, other] : *others)
            sources.push_back(&images.emplace_back(other.rows()));
    Execution execution(*this, sources, options);
    Graph graph = execution.new_graph();
    const Plane source = graph.add_source(image.extent());
    for (const auto& [name, other] : named)
        graph.name(name, graph.add_source(other.extent()));
    for (const auto& [path, other] : files)
        graph.name_file(path, graph.add_source(other.extent()));
    const Plane plane = plan(graph, source);
    graph.add_sink(plane);
    Image result(plane);
    MemorySink sink(result.rows());
    execution.finish(graph, {&sink});
    doubts_ = execution.doubts();
    return result;
}

std::vector<const Program*>
Executor::builtin_programs(const std::vector<ProgramRequest>& requests) {
    std::vector<const Program*> programs;
    for (const Engine::SharedProgram& program : engine_.builtin_programs(requests, call_))
        programs.push_back(programs_.insert(program).first->get());
    return programs;
}

const Program& Executor::user_program(const std::string& name, const std::string& text,
                                      const std::string& options) {
    return **programs_.insert(engine_.user_program(name, text, options, reporter())).first;
}

Kernel& Executor::kernel(const Program& program, const std::string& name) {
    const auto [kept, is_new] =
        kernels_.try_emplace({&program, name}, engine_.context(), program, name);
    if (is_new)
        programs_.insert(program.shared_from_this()); // It may be another executor's.
    return kept->second;
}

std::shared_ptr<GuardedBuffer> Executor::guarded(const std::string& name, std::size_t size,
                                                 std::size_t band_size,
                                                 const std::function<GuardedBuffer()>& make) {
    const DeviceInfo& device = engine_.device();
    if (device.shares_host_memory || band_size == 0 || size > largest_kept_buffer(device))
        return std::make_shared<GuardedBuffer>(make());
    const auto [first, end] = kept_guarded_.equal_range(name);
    auto idle =
        std::find_if(first, end, [](const auto& kept) { return kept.second.use_count() == 1; });
    if (idle == end)
        return kept_guarded_.emplace(name, std::make_shared<GuardedBuffer>(make()))->second;
    if (idle->second->band_size() != band_size || !idle->second->try_resize(queue_, size))
        *idle->second = make();
    return idle->second;
}

std::shared_ptr<const Buffer> Executor::small_buffer(std::size_t size) {
    for (const auto& buffer : small_buffers_)
        if (buffer.use_count() == 1 && buffer->size() == size)
            return buffer;
    return small_buffers_.emplace_back(std::make_shared<const Buffer>(engine_.context(), size));
}

Footprint Executor::kept() const {
    std::size_t bytes = total_size(kept_buffers_);
    std::size_t bands = 0;
    for (const auto& [name, guarded] : kept_guarded_) {
        bytes += guarded->taken_bytes();
        bands += 2 * guarded->band_size();
    }
    for (const auto& [key, table] : kept_tables_)
        bytes += table.buffer->size();
    return {engine_.device().shares_host_memory ? bytes : transfer_.kept_bytes() + bands, bytes};
}

void Executor::free_kept() {
    transfer_.free_staging();
    queue_.finish(); // A buffer lives for as long as a command uses it.
    kept_buffers_.clear();
    kept_tables_.clear();
    kept_guarded_.clear();
}

void Executor::take_spare_buffers() {
    kept_buffers_ = engine_.spare_buffers().take();
}

void Executor::leave_spare_buffers() noexcept {
    if (!engine_.device().shares_host_memory)
        return;
    try {
        queue_.finish();
        engine_.spare_buffers().leave(std::exchange(kept_buffers_, {}));
    } catch (const std::exception&) {
        return; // Then they go with the executor.
    }
}

Buffer Executor::node_buffer(NodeId node, std::size_t size) {
    if (size > largest_kept_buffer(engine_.device()))
        return {engine_.context(), size};
    Buffer& kept = kept_buffers_[node];
    if (kept.size() < size)
        kept = Buffer(engine_.context(), size);
    return kept;
}

const Buffer& Executor::table(const Table& table) {
    auto buffer = engine_.tables().get(table, engine_.context(), queue_);
    return *(kept_tables_[table.key] = {std::move(buffer), true}).buffer;
}

void Executor::trim_tables() {
    std::size_t bytes = 0;
    int count = 0;
    for (const auto& [key, table] : kept_tables_) {
        bytes += table.is_in_use ? 0 : table.buffer->size();
        count += table.is_in_use ? 0 : 1;
    }
    if (bytes > most_idle_table_bytes || count > most_idle_tables)
        std::erase_if(kept_tables_, [](const auto& kept) { return !kept.second.is_in_use; });
    for (auto& [key, table] : kept_tables_)
        table.is_in_use = false;
}

} // namespace clfilter
