#include "engine/shared/gatherer.hpp"

#include "base/sizes.hpp"
#include "engine/commands.hpp"

namespace clfilter {
namespace {

/// What kernels/engine/gather.cl counts in.
constexpr std::size_t vector_bytes = 16;
/// Gathering takes three calls itself.
constexpr std::size_t fewest_parts = 4;
constexpr std::size_t most_parts = 1024;

} // namespace

void Gatherer::download(const Buffer& from, std::vector<Transfer::Incoming> parts) {
    std::vector<std::uint32_t> pieces;
    std::size_t end = 0;
    std::size_t longest = 0;
    for (const auto& [offset, bytes] : parts) {
        const std::size_t size = round_up(bytes.size(), Transfer::part_alignment);
        for (const std::size_t number : {offset, end, size})
            pieces.push_back(static_cast<std::uint32_t>(number / vector_bytes));
        end += size;
        longest = std::max(longest, size);
    }
    Transfer& transfer = executor_.transfer();
    if (parts.size() < fewest_parts || parts.size() > most_parts || end > window_) {
        transfer.download(from, parts, window_);
        return;
    }

    Engine& engine = executor_.engine();
    if (gathered_.size() == 0) {
        pieces_ = Buffer(engine.context(), most_parts * 3 * sizeof pieces[0]);
        gathered_ = Buffer(engine.context(), window_);
    }
    const Graph graph = executor_.new_graph({});
    const KernelCall call{.name = "engine/gather",
                          .columns = static_cast<int>(longest / vector_bytes),
                          .tile = graph.tuned(Tile{65536, 1}, Tile{1, 1, {256, 1}})};
    Kernel& kernel =
        executor_.kernel(*executor_.builtin_programs({request_for(graph, call)})[0], "gather");
    transfer.upload(std::array{Transfer::Outgoing::of(0, pieces)}, pieces_, window_);
    executor_.queue().launch(kernel, std::array<Argument, 3>{from, pieces_, gathered_},
                             cover(call, static_cast<int>(parts.size()), kernel.largest_group()));
    for (std::size_t i = 0; i < parts.size(); ++i)
        parts[i].offset = pieces[3 * i + 1] * vector_bytes;
    transfer.download(gathered_, parts, window_);
}

} // namespace clfilter
