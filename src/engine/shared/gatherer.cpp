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
/// Fewer bytes are copied, which leaves the pinned memory for those that follow.
constexpr std::size_t least_lent = 256 * kibibyte;

std::size_t padded(std::size_t size) {
    return round_up(size, Transfer::part_alignment);
}

} // namespace

Gatherer::Downloaded Gatherer::download(const Buffer& from, std::span<const Part> parts) {
    std::size_t size = 0;
    for (const Part& part : parts)
        size += padded(part.size);
    const bool is_gathered =
        parts.size() >= fewest_parts && parts.size() <= most_parts && size <= window_;
    if (is_gathered)
        gather(from, parts);
    Transfer& transfer = executor_.transfer();
    const Mapping lent =
        is_gathered && size >= least_lent ? transfer.lend(gathered_, size, window_) : nullptr;
    // It is not zeroed first, since others wait for the lane meanwhile.
    const Mapping memory =
        lent ? lent
             : Mapping(new std::uint8_t[size], [](const std::uint8_t* own) { delete[] own; });

    Downloaded downloaded{.holder = memory};
    std::vector<Transfer::Incoming> incoming;
    std::size_t at = 0;
    for (const Part& part : parts) {
        incoming.push_back({is_gathered ? at : part.offset,
                            downloaded.parts.emplace_back(memory.get() + at, part.size)});
        at += padded(part.size);
    }
    if (!lent)
        transfer.download(is_gathered ? gathered_ : from, incoming, window_);
    return downloaded;
}

void Gatherer::gather(const Buffer& from, std::span<const Part> parts) {
    std::vector<std::uint32_t> pieces;
    std::size_t end = 0;
    std::size_t longest = 0;
    for (const auto& [offset, size] : parts) {
        for (const std::size_t number : {offset, end, padded(size)})
            pieces.push_back(static_cast<std::uint32_t>(number / vector_bytes));
        end += padded(size);
        longest = std::max(longest, padded(size));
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
    executor_.transfer().upload(std::array{Transfer::Outgoing::of(0, pieces)}, pieces_, window_);
    executor_.queue().launch(kernel, std::array<Argument, 3>{from, pieces_, gathered_},
                             cover(call, static_cast<int>(parts.size()), kernel.largest_group()));
}

} // namespace clfilter
